"""Calls to one seat, whatever carries them: arguments out, and a checked value back."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from hushroom.commands.isolate.layout import Layout
from hushroom.commands.isolate.values import HostValues
from hushroom.errors import InputError, PlayerError
from hushroom.text import one_line
from hushroom_protocol.values.kinds import Uncarried
from hushroom_protocol.values.pieces import exchange_in_pieces

_REMEDY = (
    "Pass plain data that holds only what the player may know, or describe the type with "
    "hushroom.carry."
)


class Channel(Protocol):
    """One seat, in a worker or at a match."""

    team: str

    def exchange(self, ask: str, data: bytes) -> bytes:
        """Raises PlayerError."""
        ...

    def refuse(self, error: InputError) -> None:
        """Tell the user of the host's own mistake, which its engine may well swallow."""

    def close(self) -> None: ...


class Caller:
    def __init__(self, channel: Channel, layout: Layout, changes: Collection[str]) -> None:
        self.channel, self.values, self._changes = channel, HostValues(layout), changes
        self.methods: Mapping[str, Sequence[str]] = {}
        """The names of their parameters."""
        self.is_failing = False
        """Its latest request met a timeout, or its end."""

    def describe(self) -> tuple[str, list[type]]:
        """The name of the team's class, and those of its bases that are the simulator's."""
        match self.ask("describe")[1]:
            case [str(name), list(bases), dict(methods)] if _are_names(
                [name, *bases, *methods], *methods.values()
            ):
                self.methods = methods
                return name, [*filter(None, map(self.values.class_named, bases))]
        raise self.error("did not describe itself")

    def ask(
        self,
        action: str,
        name: str = "",
        arguments: Sequence[Any] = (),
        keywords: Mapping[str, Any] | None = None,
    ) -> tuple[str, Any]:
        values, with_changes = self.values, name in self._changes and action in ("call", "make")
        nodes, names = [], [*keywords] if keywords else []
        try:
            values.begin()
            for value in (*arguments, *keywords.values()) if keywords else arguments:
                nodes.append(values.write(value))
            request = values.pack([action, name, nodes, names, values.definitions, with_changes])
        except Uncarried as problem:
            labels = [*self._labels(action, name, len(arguments)), *names, "all it was given"]
            error = InputError(
                f"{self.channel.team} cannot be given the arguments of `{name}`: "
                f"{problem.explained(labels[len(nodes)])}. {_REMEDY}"
            )
            self.channel.refuse(error)
            raise error from None
        try:
            reply = exchange_in_pieces(partial(self.channel.exchange, name or action), request)
            values.definitions, self.is_failing = [], False
            return values.read(reply, with_changes=with_changes)
        except Uncarried as problem:
            raise self.error(f"answered `{name or action}` with a value that {problem}") from None
        except PlayerError as error:
            self.is_failing = error.kind != "exception"
            raise

    def error(self, reason: str) -> PlayerError:
        return PlayerError(self.channel.team, "protocol", one_line(f"{reason}."))

    def _labels(self, action: str, name: str, count: int) -> list[str]:
        if not self.methods and action != "describe":
            with suppress(PlayerError):
                self.describe()
        known = [name] if action == "set" else [*map(one_line, self.methods.get(name, ()))]
        return [*known, *(f"argument {n + 1}" for n in range(len(known), count))][:count]


def _are_names(*rows: Any) -> bool:
    return all(type(row) is list and all(type(each) is str for each in row) for row in rows)
