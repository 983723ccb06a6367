"""The types of Python and its libraries that are carried, each as a row of parts.

A seat chooses the parts from which the host builds, so no builder may read a file, import by name,
or parse bytes with code that trusts them.
"""

import datetime
import math
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from types import MappingProxyType, SimpleNamespace
from typing import Any

MOST_BYTES = 16 * 2**20
_FACTORIES = {each.__name__: each for each in (int, float, str, bool, list, dict, set, tuple)}
_DTYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|c8|c16|[SU]\d{1,7}|[Mm]8(\[[a-zA-Z]{1,2}\])?)")
_FEW_KEYS, _MOST_COLLISIONS_A_KEY = 64, 32


class Uncarried(Exception):
    """A value cannot cross. `trail` leads to it, from the inside out."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.trail: list[str] = []

    def explained(self, whole: str) -> str:
        steps = self.trail[::-1]
        shown = steps if len(steps) <= 6 else [*steps[:5], "..."]
        return f"{whole}{''.join(shown)} {self}"


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    parts: Callable[[Any], Sequence[Any]]
    build: Callable[[list[Any]], Any] | None = None
    empty: Callable[[], Any] | None = None
    """In place of `build`, for what may come to hold itself."""
    fill: Callable[[Any, list[Any]], object] | None = None
    """Replaces the contents."""
    changeable: bool = False
    by_reference: bool = False
    """When a seat hands one back it is the host's own, whatever the seat has done to its copy."""
    named_parts: bool = False
    """The parts are names and values in turn."""


def hook_kind(name: str, pack: Callable[[Any], Any], unpack: Callable[[Any], Any]) -> Kind:
    return Kind(name, lambda x: (pack(x),), lambda p: unpack(*p), None, None, True, True)


def pairs_of(mapping: Mapping[Any, Any]) -> list[Any]:
    return [*chain.from_iterable(mapping.items())]


def _spread(keys: list[Any]) -> list[Any]:
    """Keys that all have one hash would take quadratic time."""
    if len(keys) > _FEW_KEYS:
        collisions = sum(count * count for count in Counter(map(hash, keys)).values())
        if collisions > _MOST_COLLISIONS_A_KEY * len(keys):
            raise Uncarried("holds too many keys with the same hash")
    return keys


def _as_dict(parts: list[Any]) -> dict[Any, Any]:
    return dict(zip(_spread(parts[::2]), parts[1::2], strict=True))


def _fill_list(target: Any, parts: list[Any]) -> None:
    target[:] = parts


def _fill_set(target: set[Any], parts: list[Any]) -> None:
    target.clear()
    target.update(_spread(parts))


def _fill_dict(target: dict[Any, Any], parts: list[Any]) -> None:
    target.clear()
    target.update(_as_dict(parts))


def _fill_deque(target: deque[Any], parts: list[Any]) -> None:
    deque.__init__(target, parts[1:], parts[0])


def _defaultdict_parts(mapping: defaultdict[Any, Any]) -> list[Any]:
    """A factory of any other kind is code, so it stays behind."""
    known = mapping.default_factory in _FACTORIES.values()
    return [mapping.default_factory.__name__ if known else None, *pairs_of(mapping)]  # type: ignore[union-attr]


def _fill_defaultdict(target: defaultdict[Any, Any], parts: list[Any]) -> None:
    target.default_factory = _FACTORIES.get(parts[0], target.default_factory)
    _fill_dict(target, parts[1:])


def _fill_namespace(target: SimpleNamespace, parts: list[Any]) -> None:
    _fill_dict(vars(target), parts)


def _fill_bytes(target: bytearray, parts: list[Any]) -> None:
    target[:] = memoryview(*parts)


def _range(parts: list[Any]) -> range:
    if len(built := range(*parts)) > MOST_BYTES:
        raise Uncarried("is too long a range")
    return built


def _container(cls: type, parts: Callable[[Any], Sequence[Any]], fill: Any) -> tuple[type, Kind]:
    return cls, Kind(cls.__name__, parts, None, cls, fill, changeable=True)


def _fixed(cls: Any, parts: Callable[[Any], Sequence[Any]], build: Any = None) -> tuple[type, Kind]:
    return cls, Kind(cls.__name__, parts, build or (lambda p: cls(*p)), by_reference=True)


def _as_text(cls: Any, parse: Any = None) -> tuple[type, Kind]:
    return _fixed(cls, lambda x: (str(x),), lambda p: (parse or cls)(str.__str__(*p)))


def _builtins() -> dict[type, Kind]:
    return dict(
        [
            _container(list, tuple, _fill_list),
            _container(set, tuple, _fill_set),
            _container(dict, pairs_of, _fill_dict),
            _container(OrderedDict, pairs_of, _fill_dict),
            _container(Counter, pairs_of, _fill_dict),
            _container(defaultdict, _defaultdict_parts, _fill_defaultdict),
            _container(deque, lambda x: (x.maxlen, *x), _fill_deque),
            _container(bytearray, lambda x: (bytes(x),), _fill_bytes),
            _container(SimpleNamespace, lambda x: pairs_of(vars(x)), _fill_namespace),
            (tuple, Kind("tuple", tuple, tuple)),
            (frozenset, Kind("frozenset", tuple, lambda p: frozenset(_spread(p)))),
            (MappingProxyType, Kind("proxy", pairs_of, lambda p: MappingProxyType(_as_dict(p)))),
            _fixed(complex, attrgetter("real", "imag")),
            _fixed(range, attrgetter("start", "stop", "step"), _range),
            _fixed(datetime.timedelta, attrgetter("days", "seconds", "microseconds")),
            _as_text(datetime.date, datetime.date.fromisoformat),
            _as_text(datetime.datetime, datetime.datetime.fromisoformat),
        ]
    )


def _standard() -> dict[type, Kind]:
    from decimal import Decimal
    from fractions import Fraction
    from pathlib import PosixPath
    from uuid import UUID

    return dict(
        [
            _fixed(UUID, lambda x: (x.bytes,), lambda p: UUID(bytes=bytes(memoryview(*p)))),
            _fixed(Fraction, Fraction.as_integer_ratio, lambda p: Fraction(*map(int.__int__, p))),
            _as_text(Decimal),
            _as_text(PosixPath),
        ]
    )


def _numpy() -> dict[type, Kind]:
    import numpy as np

    def parts(array: Any) -> Sequence[Any]:
        if array.dtype == object:
            return "object", array.ndim, *array.shape, *array.flat
        if not _DTYPE.fullmatch(array.dtype.str):
            raise Uncarried(f"is an array of {array.dtype}, which is not carried")
        return array.dtype.str, array.ndim, *array.shape, array.tobytes()

    def build(parts: list[Any]) -> Any:
        dtype, shape, items = parts[0], parts[2 : 2 + parts[1]], parts[2 + parts[1] :]
        if len(shape) > 32 or math.prod(max(1, int.__int__(n)) for n in shape) > MOST_BYTES:
            raise Uncarried("is too large an array")
        if dtype == "object":
            return np.fromiter(items, object, len(items)).reshape(shape)
        if not _DTYPE.fullmatch(dtype):
            raise Uncarried("is an array of a type that is not carried")
        data = bytearray(memoryview(bytes.__bytes__(*items)))
        if dtype[1] == "U" and np.frombuffer(data, f"{dtype[0]}u4").max(initial=0) > 0x10FFFF:
            raise Uncarried("is an array of broken text")
        return np.frombuffer(data, dtype).reshape(shape)

    def fill(target: Any, parts: list[Any]) -> None:
        np.copyto(target, build(parts).reshape(target.shape), casting="unsafe")

    def number(cls: Any) -> tuple[type, Kind]:
        return _fixed(cls, lambda x: (x.item(),), lambda p: cls(_plain_number(*p)))

    numbers = {np.dtype(code).type for code in "?bhilqBHILQefd"}
    others = np.complex64, np.complex128, np.str_, np.bytes_, np.datetime64, np.timedelta64
    kinds = dict(map(number, numbers))
    kinds |= [_fixed(cls, lambda x: parts(np.array([x])), lambda p: build(p)[0]) for cls in others]
    return kinds | {np.ndarray: Kind("ndarray", parts, build, None, fill, changeable=True)}


def _plain_number(value: Any) -> Any:
    if type(value) not in (bool, int, float):
        raise Uncarried("is not a number")
    return value


def _shapely() -> dict[type, Kind]:
    """By coordinates, since the reader of WKB recurses as deep as its input says."""
    import numpy as np
    import shapely

    def lines(shape: Any) -> Sequence[Any]:
        z = shape.has_z
        rings = shapely.get_rings(shape) if type(shape) is shapely.Polygon else [shape]
        return 2 + z, *(shapely.get_coordinates(ring, include_z=z).tobytes() for ring in rings)

    def from_lines(cls: Any, parts: list[Any]) -> Any:
        rows = [np.frombuffer(bytes.__bytes__(data)).reshape(-1, parts[0]) for data in parts[1:]]
        if not rows or not rows[0].size:
            return cls()
        return cls(rows[0], rows[1:]) if cls is shapely.Polygon else cls(*rows)

    def from_members(cls: Any, parts: list[Any]) -> Any:
        if not all(isinstance(part, shapely.Geometry) for part in parts):
            raise Uncarried("holds something that is not a shape")
        if shapely.get_num_coordinates(parts).sum() > MOST_BYTES // 16:  # each is copied
            raise Uncarried("is too large a shape")
        return cls(parts)

    simple = shapely.Point, shapely.LineString, shapely.LinearRing, shapely.Polygon
    several = shapely.MultiPoint, shapely.MultiLineString, shapely.MultiPolygon
    return dict(
        [_fixed(cls, lines, partial(from_lines, cls)) for cls in simple]
        + [
            _fixed(cls, lambda x: [*x.geoms], partial(from_members, cls))
            for cls in (*several, shapely.GeometryCollection)
        ]
    )


_LIBRARIES = {"numpy": _numpy, "shapely": _shapely}
_LIBRARIES |= dict.fromkeys(("uuid", "fractions", "decimal", "pathlib"), _standard)


@cache
def _library(package: str) -> dict[type, Kind]:
    """Each is loaded when it is first met. Its kinds' names start with the package's."""
    if not package:
        return _builtins()
    kinds = _LIBRARIES[package]().items()
    return {cls: replace(kind, name=f"{package}.{kind.name}") for cls, kind in kinds}


def listed_kind(cls: type) -> Kind | None:
    package = cls.__module__.partition(".")[0]
    return _library("").get(cls) or (_library(package).get(cls) if package in _LIBRARIES else None)


def listed_kind_named(name: str) -> Kind | None:
    package = name.rpartition(".")[0]
    kinds = _library(package).values() if package in ("", *_LIBRARIES) else ()
    return next((kind for kind in kinds if kind.name == name), None)
