"""The host's side of carrying values: what it sends, and the only things that it will build."""

import logging
import pickle
import random
import signal
import sys
import traceback
import weakref
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from hushroom.commands.isolate.layout import Layout, main_script
from hushroom.errors import InputError
from hushroom_protocol.values.carrier import (
    MOST_DEPTH,
    MOST_OBJECTS,
    MOST_VALUES,
    PLAIN,
    TOO_DEEP,
    TOO_MANY,
    Carrier,
    unpack,
)
from hushroom_protocol.values.classes import class_kind
from hushroom_protocol.values.kinds import (
    Kind,
    Uncarried,
    hook_kind,
    listed_kind,
    listed_kind_named,
)

T = TypeVar("T")
_hooks: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {}
_MALFORMED = "is not a value at all"


def carry(cls: type[T], pack: Callable[[T], Any], unpack: Callable[[Any], T]) -> None:
    """Let instances of `cls` pass between a simulator and its isolated players.

    `pack` turns one into values that are carried already, and `unpack` turns those back. Both run
    on both sides. In the simulator, `unpack` is given whatever a team cares to send.
    """
    if not (isinstance(cls, type) and callable(pack) and callable(unpack)) or cls in PLAIN:
        raise InputError("`carry` takes a class, a function that packs one, and one that unpacks.")
    _hooks[cls] = pack, unpack


def _logger_parts(logger: Any) -> tuple[str, int, bool]:
    return logger.name, logger.getEffectiveLevel(), getattr(logger, "logger", logger).disabled


# These go only to a seat, and so have no builder.
_LOGGER = Kind("logger", _logger_parts)
_GENERATOR = Kind("pickled", lambda generator: (pickle.dumps(generator),))


class HostValues(Carrier):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.definitions: list[bytes] = []
        """What the seat has yet to be told, of hooks and of classes that it cannot import."""
        self.player: Callable[[], Any] = lambda: None
        self._layout, self._latest = layout, 0
        self._hooked: set[type] = set()
        self._named: dict[str, Kind] = {}

    def keep_player(self, stand_in: object) -> None:
        """Weakly, since its seat is to end as soon as the engine lets go of it."""
        numbers, address = self.numbers, id(stand_in)
        self.player, numbers[address] = weakref.ref(stand_in, lambda _: numbers.pop(address)), 0

    def begin(self) -> None:
        """A player may be the first to send a type that has a hook."""
        super().begin()
        if len(self._hooked) != len(_hooks):
            for cls in [cls for cls in _hooks if cls not in self._hooked]:
                self._kinds[cls] = self._find_kind(cls)
                self._hooked.add(cls)

    def read(self, reply: bytes, *, with_changes: bool = False) -> tuple[str, Any]:
        """What the seat found, and its value. Raises only Uncarried, and then changes nothing."""
        try:
            found, node, changed, forgotten = unpack(reply)
            reader = _Reader(self, with_changes)
            for each in changed if with_changes else ():
                reader.read(each, 0)
            value = reader.read(node, 0)
            if type(found) is not str or not {int}.issuperset(map(type, forgotten)):
                raise Uncarried(_MALFORMED)
            reader.apply_changes()
        except Uncarried:
            raise
        except Exception as error:
            if _is_from_a_signal(error):
                raise
            raise Uncarried(f"could not be rebuilt ({type(error).__name__})") from None
        for number in filter(None, forgotten):
            self.forget(number)
        return found, value

    def kind_named(self, name: str) -> Kind:
        if name not in self._named:
            hooked = [cls for cls in _hooks if _name_of(cls) == name]
            if cls := next(iter(hooked), None) or self.class_named(name):
                self._named[name] = self.kind_of(cls)
            elif kind := listed_kind_named(name):
                self._named[name] = kind
            else:
                raise Uncarried(f"holds a {name[:80]}, which is not a type of the simulator's")
        return self._named[name]

    def class_named(self, name: str) -> type | None:
        """Among the simulator's modules that are loaded already: a seat can have none imported."""
        module, _, inside = name.partition(":")
        script = main_script()
        found: Any = sys.modules.get(module)
        if found is None and script and module == script.stem:
            found = sys.modules["__main__"]
        for part in inside.split("."):
            found = getattr(found, "__dict__", {}).get(part)
        return found if isinstance(found, type) and self._is_own(found) else None

    def _find_kind(self, cls: type) -> Kind:
        name = _name_of(cls)
        if cls in _hooks:
            self._define(name, cls, *_hooks[cls])
            kind = hook_kind(name, *_hooks[cls])
        elif listed := listed_kind(cls):
            return listed
        elif issubclass(cls, logging.Logger | logging.LoggerAdapter):
            return _LOGGER
        elif cls is random.Random or cls.__module__.startswith("numpy.random."):
            return _GENERATOR
        elif "__isolated__" in vars(cls):
            raise Uncarried("is another player")
        elif self._is_own(cls):
            kind = class_kind(name, cls, self._is_own)
            if cls.__module__ == "__main__" or "<locals>" in name:
                self._define(name, cls)
        elif any("__call__" in vars(base) for base in cls.__mro__):
            raise Uncarried("is a callback or a class, and no code is carried")
        else:
            raise Uncarried(f"is a {cls.__module__}.{cls.__name__}, which is not carried")
        self._named[name] = kind
        return kind

    def _define(self, name: str, cls: type, *hook: Any) -> None:
        import cloudpickle

        try:
            self.definitions.append(cloudpickle.dumps((name, cls, *hook)))
        except (pickle.PicklingError, TypeError) as error:
            raise Uncarried(f"is a {cls.__name__}, whose code cannot be sent ({error})") from None

    def _is_own(self, cls: type) -> bool:
        if "__isolated__" in vars(cls):
            return False
        file = getattr(sys.modules.get(cls.__module__), "__dict__", {}).get("__file__")
        return cls.__module__ == "__main__" or bool(file and _is_simulators(file, self._layout))

    def _number(self, value: Any, kind: Kind) -> tuple[int, bool]:
        if (number := self.numbers.get(id(value))) is None:
            number = self._latest = self._latest + 1
            self.keep(number, value)
        return number, False


class _Reader:
    """One reply. What is met twice counts twice, so that hashing or printing it is bounded too."""

    __slots__ = ("_changes", "_host", "_met", "_size", "_with_changes")

    def __init__(self, host: HostValues, with_changes: bool) -> None:
        self._host, self._with_changes, self._size = host, with_changes, 0
        self._met: dict[int, tuple[Any, int]] = {}
        self._changes: list[tuple[Any, Any, list[Any]]] = []

    def read(self, node: Any, depth: int) -> Any:
        if type(node) in PLAIN:
            return node
        host, met, size_before = self._host, self._met, self._size
        name, number, *parts = node
        if type(number) is not int or type(node) is not list:
            raise Uncarried(_MALFORMED)
        if name is None:
            value, size = met.get(number) or (host.objects[number] if number else host.player(), 0)
            self._count(size)
            return value
        if depth >= MOST_DEPTH:
            raise Uncarried(TOO_DEEP)
        kind, own = host.kind_named(name), host.objects.get(number)
        is_known = own is not None and host.kind_of(type(own)).name == kind.name
        value = kind.empty() if kind.empty else None
        if kind.empty and not is_known:
            met[number] = value, 0
        self._count(len(parts) + 1)
        if not PLAIN.issuperset(map(type, parts)):
            parts = [self.read(part, depth + 1) for part in parts]
        if is_known and number in met:
            self._count(met[number][1])
            return met[number][0]
        if kind.empty and kind.fill:
            kind.fill(value, parts)
        elif kind.build:
            value = kind.build(parts)
        else:
            raise Uncarried(_MALFORMED)
        if is_known and self._stands_for(own, value, kind, parts):
            value = own
        met[number] = value, self._size - size_before
        return value

    def apply_changes(self) -> None:
        for fill, own, parts in self._changes:
            fill(own, parts)

    def _stands_for(self, own: Any, copy: Any, kind: Kind, parts: list[Any]) -> bool:
        """A container that the player changed is a new one, unless changes were asked for."""
        before = kind.parts(own)
        if len(before) == len(parts) and all(map(_is_same, before, parts)):
            return True
        if self._with_changes and kind.changeable:
            if not kind.fill or (kind.build and _form(own) != _form(copy)):
                return False
            self._changes.append((kind.fill, own, parts))
            return True
        return kind.by_reference

    def _count(self, values: int) -> None:
        self._size += values
        if self._size > MOST_VALUES or len(self._met) > MOST_OBJECTS:
            raise Uncarried(TOO_MANY)


def _form(array: Any) -> tuple[Any, ...]:
    return array.shape, array.dtype, array.flags.writeable


def _is_same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) and type(a) in PLAIN and a == b)


def _is_from_a_signal(error: Exception) -> bool:
    """The host's alarm may go off while a reply is read. Its exception is not the team's doing."""
    handlers = {
        getattr(signal.getsignal(each), "__code__", None) for each in signal.valid_signals()
    }
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))


def _name_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


@cache
def _is_simulators(file: str, layout: Layout) -> bool:
    path = Path(file).resolve()
    installed = "site-packages" in path.parts or path.is_relative_to(Path(sys.base_prefix, "lib"))
    return path.is_relative_to(layout.root) and not installed and not layout.is_team(path)
