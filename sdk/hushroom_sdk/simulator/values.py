"""A seat's copies of the host's objects. One that is sent again is brought up to date in place."""

import pickle
import sys
from functools import reduce
from importlib import import_module
from typing import Any

from hushroom_protocol.values.carrier import Carrier
from hushroom_protocol.values.classes import class_kind
from hushroom_protocol.values.kinds import (
    Kind,
    Uncarried,
    hook_kind,
    listed_kind,
    listed_kind_named,
)

_FIRST_SWEEP = 256
_HELD_BY_US = 2  # the table, and the argument of `getrefcount`


def is_from(cls: type, place: str) -> bool:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    return file == place or file.startswith(f"{place}/")


def _logger(parts: list[Any]) -> Any:
    import logging

    logger = logging.Logger(*parts[:2])
    logger.disabled = parts[2]
    logger.addHandler(logging.StreamHandler())
    return logger


def _only_from_the_host(value: Any) -> Any:
    raise Uncarried(f"is a {type(value).__name__} of the player's own")


_ONE_WAY = {
    "logger": Kind("logger", _only_from_the_host, _logger),
    "pickled": Kind("pickled", _only_from_the_host, lambda p: pickle.loads(*p), changeable=True),
}


class SeatValues(Carrier):
    def __init__(self, root: str) -> None:
        super().__init__()
        self._root = root
        self._named = dict(_ONE_WAY)
        self._modules: set[str] = set()
        self._last_nodes: dict[int, Any] = {}
        self._one_way: set[int] = set()
        self._sweep_at, self._made, self._with_changes = _FIRST_SWEEP, 0, False

    def define(self, name: str, cls: type, *hook: Any) -> None:
        """A class that cannot be imported here, or one that has a hook."""
        self._modules |= set() if hook else {cls.__module__}
        kind = hook_kind(name, *hook) if hook else class_kind(name, cls, self._is_host)
        self._kinds[cls] = self._named[name] = kind

    def begin(self) -> None:
        super().begin()
        self._made = 0

    def read_all(self, nodes: list[Any]) -> list[Any]:
        return [self._read(node) if type(node) is list else node for node in nodes]

    def write(self, value: Any, depth: int = 0) -> Any:
        if (number := self.numbers.get(id(value))) in self._one_way:
            return [None, number]
        return super().write(value, depth)

    def write_changes(self, arguments: list[Any]) -> list[Any]:
        self._with_changes = True
        try:
            return [*map(self.write, arguments)]
        finally:
            self._with_changes = False

    def sweep(self) -> list[int]:
        """Forget the objects that the player has let go of, so that the host can too."""
        objects, forgotten = self.objects, []
        if len(objects) >= self._sweep_at:
            for number in sorted(objects):  # so an object comes before its parts
                if number and sys.getrefcount(objects[number]) <= _HELD_BY_US:
                    self.forget(number)
                    self._last_nodes.pop(number, None)
                    self._one_way.discard(number)
                    forgotten.append(number)
            self._sweep_at = 2 * len(objects) + _FIRST_SWEEP
        return forgotten

    def _read(self, node: list[Any]) -> Any:
        name, number, *parts = node
        if name is None:
            return self.objects[number]
        kind = self._named.get(name) or self._kind_named(name)
        value = self.objects.get(number)
        if value is None and kind.empty:
            self.keep(number, value := kind.empty())
        if list in map(type, parts):
            parts = self.read_all(parts)
            value = self.objects.get(number)  # a tuple that holds itself is built meanwhile
        if value is not None and kind.fill:
            kind.fill(value, parts)
        elif value is None or (kind.changeable and self._last_nodes[number] != node):
            assert kind.build
            self.forget(number)
            self.keep(number, value := kind.build(parts))
            if kind.changeable and not kind.fill:
                self._last_nodes[number] = node  # or a generator would start over at each call
            if name in _ONE_WAY:
                self._one_way.add(number)
        return value

    def _kind_named(self, name: str) -> Kind:
        module, _, inside = name.partition(":")
        if inside:
            cls: Any = reduce(getattr, inside.split("."), import_module(module))
            kind = self._kinds[cls] = class_kind(name, cls, self._is_host)
        else:
            kind = listed_kind_named(name) or _ONE_WAY[name]
        self._named[name] = kind
        return kind

    def _is_host(self, cls: type) -> bool:
        return cls.__module__ in self._modules or is_from(cls, self._root)

    def _find_kind(self, cls: type) -> Kind:
        if kind := listed_kind(cls):
            return kind
        if not self._is_host(cls):
            raise Uncarried(f"is a {cls.__name__}, which is not carried")
        # Whether a class of this copy is the simulator's, the host decides.
        return class_kind(f"{cls.__module__}:{cls.__qualname__}", cls, self._is_host)

    def _number(self, value: Any, kind: Kind) -> tuple[int, bool]:
        if (number := self.numbers.get(id(value))) is not None:
            return number, kind.by_reference and not (self._with_changes and kind.changeable)
        self._made -= 1
        return self._made, False
