"""A simulator's own classes as kinds. An instance is rebuilt without running its constructor."""

import enum
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType
from typing import Any

from hushroom_protocol.values.kinds import Kind, Uncarried, listed_kind, pairs_of

_HARMLESS_BASES = {"builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol"}
_FIXED_BASES = (tuple, frozenset, str, int, float, bytes)
_CONTAINER_BASES = (list, dict, set)
_METHODS = (FunctionType, classmethod, staticmethod, property)
_CONTENTS = ""  # the name of the part that holds the items of a list, dict or set


def class_kind(name: str, cls: type, is_own: Callable[[type], bool]) -> Kind:
    """`is_own` says whether a class is the simulator's."""
    if issubclass(cls, enum.Flag):
        return Kind(name, lambda x: (x.value,), lambda p: cls(int.__int__(*p)), by_reference=True)
    if issubclass(cls, enum.Enum):
        return Kind(name, lambda x: (x._name_,), lambda p: cls[p[0]], by_reference=True)
    foreign = [
        base
        for base in cls.__mro__
        if not is_own(base)
        and f"{base.__module__}.{base.__name__}" not in _HARMLESS_BASES
        and base.__module__ != "collections.abc"
    ]
    if hasattr(cls, "__del__"):
        raise Uncarried(f"is a {cls.__name__}, which has a __del__")
    if not foreign:
        return _Attributes(cls, object).kind(name)
    if foreign[0] in _CONTAINER_BASES:
        return _Attributes(cls, foreign[0]).kind(name)
    if foreign[0] in _FIXED_BASES:
        return _fixed_kind(name, cls, foreign[0])
    raise Uncarried(f"is a {cls.__name__}, whose base {foreign[0].__name__} is not carried")


def _fixed_kind(name: str, cls: type, base: Any) -> Kind:
    several = base in (tuple, frozenset)

    def parts(value: Any) -> Sequence[Any]:
        if getattr(value, "__dict__", None):
            raise Uncarried(f"is a {base.__name__} with attributes of its own")
        return [*base.__iter__(value)] if several else base.__getnewargs__(value)

    def build(parts: list[Any]) -> Any:
        if several and len(parts) == len(getattr(cls, "_fields", parts)):
            return base.__new__(cls, listed_kind(base).build(parts))  # type: ignore[union-attr,misc]
        if not several and [*map(type, parts)] == [base]:
            return base.__new__(cls, *parts)
        raise Uncarried(f"has the wrong parts for a {cls.__name__}")

    return Kind(name, parts, build, by_reference=not several)


class _Attributes:
    def __init__(self, cls: type, base: Any) -> None:
        self._cls, self._base, self._has_dict = cls, base, cls.__dictoffset__ != 0
        inherited = {k: v for each in cls.__mro__[::-1] for k, v in vars(each).items()}
        self._slots = {k: v for k, v in inherited.items() if type(v) is MemberDescriptorType}
        self._cached = {k for k, v in inherited.items() if isinstance(v, cached_property)}
        self._methods = {k for k, v in inherited.items() if isinstance(v, _METHODS)}
        self._is_simple = base is object and not self._slots and not self._cached and self._has_dict
        self._checked_names: list[str] = []

    def kind(self, name: str) -> Kind:
        frozen = getattr(getattr(self._cls, "__dataclass_params__", None), "frozen", False)
        empty = partial(self._base.__new__, self._cls)
        return Kind(name, self._parts, None, empty, self._fill, not frozen, True, True)

    def _parts(self, value: Any) -> list[Any]:
        if self._is_simple and "__orig_class__" not in (state := value.__dict__):
            return pairs_of(state)
        left_out = {*self._cached, "__orig_class__"}
        state = {k: v for k, v in getattr(value, "__dict__", {}).items() if k not in left_out}
        state |= {name: getattr(value, name) for name in self._slots if hasattr(value, name)}
        if self._base is not object:
            state[_CONTENTS] = self._base(value)
        return pairs_of(state)

    def _fill(self, value: Any, parts: list[Any]) -> None:
        if (names := parts[::2]) != self._checked_names:
            self._check(names)
        state = dict(zip(names, parts[1::2], strict=True))
        if self._base is not object:
            self._base.__init__(value, self._base.copy(state.pop(_CONTENTS)))
        for name, slot in self._slots.items():
            if name in state:
                slot.__set__(value, state.pop(name))
        if self._has_dict or state:
            value.__dict__.clear()
            value.__dict__.update(state)

    def _check(self, names: list[Any]) -> None:
        """The engine must be able to trust the methods of its own objects."""
        for name in names:
            if type(name) is not str or (name.startswith("__") and name.endswith("__")):
                raise Uncarried(f"is a {self._cls.__name__} with an attribute that is not carried")
            if name in self._methods or name in self._cached:
                raise Uncarried(f"is a {self._cls.__name__} whose `{name}` has been replaced")
        self._checked_names = names
