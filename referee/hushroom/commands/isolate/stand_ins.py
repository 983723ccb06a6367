"""What the engine holds in place of a team's class, its objects and its module.

Every public name of a stand-in is the player's, so our own state has a name in double underscores.
"""

import copyreg
import re
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from hushroom.commands.isolate.caller import Caller
from hushroom.errors import InputError, PlayerError
from hushroom.games.course import beginning_of

Open = Callable[[str], Caller]
"""Starts a seat for the team's class of this name, or for its module if the name is empty."""


class _Remote:
    """A seat's object. Its small attributes can still be read when it no longer answers."""

    def __init__(self, caller: Caller) -> None:
        self.caller, self.facts = caller, dict[str, Any]()
        self.name, self.bases = caller.channel.team, list[type]()
        weakref.finalize(self, caller.channel.close).atexit = False

    def get(self, name: str) -> Any:
        caller = self.caller
        if name in caller.methods:
            return self.method(name)
        if caller.is_failing and name in self.facts:
            return self.facts[name]
        try:
            found, value = caller.ask("get", name)
        except PlayerError as error:
            if name in self.facts and error.kind != "exception":
                return self.facts[name]
            raise
        if found == "missing":
            raise AttributeError(f"{self.name!r} object has no attribute {name!r}")
        if found == "method":
            return self.method(name)
        self.facts[name] = value
        return value

    def method(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:  # it keeps `self`, and so the seat
            return self.caller.ask("call", name, arguments, keywords)[1]

        call.__name__ = call.__qualname__ = name
        return call

    def set(self, name: str, value: Any) -> None:
        self.facts[name] = value
        try:
            self.caller.ask("set", name, [value])
        except PlayerError as error:
            if error.kind == "exception":
                raise

    def text(self, method: str) -> str | None:
        if method in self.caller.methods and not self.caller.is_failing:
            with suppress(PlayerError):
                return text if type(text := self.method(method)()) is str else None
        return None


class Origin(NamedTuple):
    open: Open
    module: str
    name: str


class StandInClass(type):
    __isolated__: Origin

    def __getattr__(cls, name: str) -> Any:
        """A class attribute is read in a seat of its own, which has made no player."""
        if name.startswith("_"):
            raise AttributeError(name)
        return _class_seat(cls).get(name)


class StandIn:
    __slots__ = ("__remote__", "__weakref__")

    def __init__(self, /, *arguments: Any, **keywords: Any) -> None:
        origin = vars(type(self))["__isolated__"]
        remote = _Remote(origin.open(origin.name))
        try:
            _, facts = remote.caller.ask("make", "__init__", arguments, keywords)
            remote.name, remote.bases = remote.caller.describe()
        except BaseException:
            remote.caller.channel.close()
            raise
        remote.facts = facts if type(facts) is dict else {}
        remote.caller.values.keep_player(self)
        object.__setattr__(self, "__remote__", remote)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        return self.__remote__.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__remote__.set(name, value)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.__remote__.method("__call__")(*arguments, **keywords)

    def __repr__(self) -> str:
        remote = self.__remote__
        return remote.text("__repr__") or f"<isolated {remote.caller.channel.team}>"

    def __str__(self) -> str:
        return self.__remote__.text("__str__") or repr(self)

    def __reduce_ex__(self, _: object) -> Any:
        raise InputError("An isolated player cannot be copied or pickled. Make a new one instead.")

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance` finds the simulator's base class."""
        remote, own = self.__remote__, type(self)
        if not remote.bases:
            return own
        name = remote.name if remote.name.isidentifier() else own.__name__
        return _look_alike(name, own.__module__, remote.bases[0])


@cache
def _look_alike(name: str, module: str, base: type) -> type:
    return type(name, (base,), {"__module__": module, "__isolated__": True})


@cache
def _class_seat(cls: StandInClass) -> _Remote:
    return _Remote(cls.__isolated__.open(cls.__isolated__.name))


def stand_in_class(origin: Origin) -> StandInClass:
    facts = {"__isolated__": origin, "__module__": origin.module, "__slots__": ()}
    return StandInClass(origin.name, (StandIn,), facts)


# For a tournament that gives classes to a pool of processes.
copyreg.pickle(StandInClass, lambda cls: (stand_in_class, (cls.__isolated__,)))


class StandInModule(ModuleType):
    """Its functions share one seat, which starts when the first is called."""

    __isolated__ = True

    def __init__(self, name: str, file: Path | None, open_seat: Open) -> None:
        super().__init__(name)
        source = beginning_of(file).decode(errors="replace") if file else ""
        seat = cache(lambda: _Remote(open_seat("")))
        vars(self).update(__isolated__=(open_seat, source, seat))

    def __getattr__(self, name: str) -> Any:
        """An engine's imports must succeed whatever the team wrote, so names are only looked at."""
        open_seat, source, seat = vars(self)["__isolated__"]
        if name.startswith("__") or (not source and "__path__" in vars(self)):
            raise AttributeError(name)
        defined = re.search(rf"^(class|def) +{re.escape(name)}\b", source, re.MULTILINE)
        if defined[1] == "class" if defined else re.match("[A-Z].*[a-z]", name):
            vars(self)[name] = stand_in_class(Origin(open_seat, self.__name__, name))
            return vars(self)[name]
        if not defined:
            if (folders := vars(self).get("__path__")) and _has_module(Path(folders[0]), name):
                raise AttributeError(name)  # so that it is imported
            with suppress(PlayerError):
                return seat().get(name)

        def function(*arguments: Any, **keywords: Any) -> Any:
            return seat().method(name)(*arguments, **keywords)

        function.__name__ = function.__qualname__ = name
        function.__module__ = self.__name__
        return function


def _has_module(folder: Path, name: str) -> bool:
    return (folder / name).is_dir() or (folder / f"{name}.py").is_file()
