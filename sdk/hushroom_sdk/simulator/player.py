"""Does what the host asks of one player: makes it, calls it, and reads and sets its attributes."""

import enum
import inspect
import pickle
from contextlib import suppress
from fnmatch import fnmatchcase
from types import ModuleType
from typing import Any

from hushroom_protocol.values.carrier import PLAIN, unpack
from hushroom_protocol.values.kinds import Uncarried
from hushroom_sdk.simulator.values import SeatValues, is_from

_SPECIAL = ("__init__", "__call__", "__str__", "__repr__")
_MOST_FACTS, _LONGEST_FACT = 100, 200


class Refused(Exception):
    """Its text is the whole story, and needs no traceback."""


def find_class(module: ModuleType, pattern: str, own: str) -> Any:
    if pattern in vars(module):
        return vars(module)[pattern]
    found = {
        value: name
        for name, value in vars(module).items()
        if isinstance(value, type) and fnmatchcase(name, pattern) and is_from(value, own)
    }
    here = [cls for cls in found if cls.__module__ == module.__name__] or [*found]
    if len(leaves := [cls for cls in here if not set(cls.__subclasses__()) & {*here}]) != 1:
        has = ", ".join(found.values()) or "none"
        raise SystemExit(f"{module.__name__} must have one class called {pattern}. It has {has}.")
    return leaves[0]


class Player:
    def __init__(self, target: Any, root: str) -> None:
        self._target = self._origin = target
        self._values = SeatValues(root)
        self._given: list[Any] = []

    def answer(self, request: bytes) -> bytes:
        """Returns [what it found, a value, the changed arguments, the numbers now forgotten]."""
        action, name, nodes, keywords, definitions, with_changes = unpack(request)
        values = self._values
        for definition in definitions:
            values.define(*pickle.loads(definition))  # the host is trusted
        forgotten, given = values.sweep(), values.read_all(nodes)
        if keywords:
            count = len(given) - len(keywords)
            arguments, named = given[:count], dict(zip(keywords, given[count:], strict=True))
        else:
            arguments, named = given, {}
        found, result = "value", None
        if action == "call":
            result = (getattr(self._target, name) if name else self._target)(*arguments, **named)
        elif action == "make":
            self._target, self._given = self._target(*arguments, **named), given
            values.keep(0, self._target)
            result = self._facts()
        elif action == "describe":
            result = self._description()
        elif action == "set":
            setattr(self._target, name, *given)
        else:
            found, result = self._attribute(name)
        values.begin()
        try:
            changed = values.write_changes([*self._given, *given]) if with_changes else []
            return values.pack([found, values.write(result), changed, forgotten])
        except Uncarried as error:
            what = "its changed arguments or its result" if with_changes else "its result"
            raise Refused(f"cannot answer, since {error.explained(what)}") from None

    def _attribute(self, name: str) -> tuple[str, Any]:
        try:
            value = getattr(self._target, name)
        except AttributeError:
            return "missing", None
        return ("method", None) if inspect.isroutine(value) else ("value", value)

    def _description(self) -> list[Any]:
        """Its name, its bases, and the parameters of its methods."""
        target, methods = self._origin, {}
        is_class = isinstance(target, type)
        for name in dir(target):
            function = inspect.getattr_static(target, name, None)
            if inspect.isfunction(function) and (name in _SPECIAL or not name.startswith("__")):
                code = getattr(inspect.unwrap(function), "__code__", function.__code__)
                methods[name] = [*code.co_varnames[is_class : code.co_argcount]]
        bases = [f"{b.__module__}:{b.__qualname__}" for b in target.__mro__[1:]] if is_class else []
        return [target.__name__, bases, methods]

    def _facts(self) -> dict[str, Any]:
        """Small attributes such as `id`, which an engine still reads when its player has died."""
        facts: dict[str, Any] = {}
        for name in ("id", "name", *dir(self._target)):
            if name.startswith("__") or len(facts) == _MOST_FACTS:
                continue
            with suppress(Exception):
                read = getattr if name in ("id", "name") else inspect.getattr_static
                value = read(self._target, name)
                if inspect.ismemberdescriptor(value):
                    value = getattr(self._target, name)
                if self._is_small(value):
                    facts[name] = value
        return facts

    def _is_small(self, value: Any) -> bool:
        if type(value) in PLAIN:
            return len(repr(value)) < _LONGEST_FACT
        is_known = id(value) in self._values.numbers
        is_simple = isinstance(value, enum.Enum) or type(value).__name__ == "UUID"
        return (is_known or is_simple) and self._values.kind_of(type(value)).by_reference
