"""A table holds the seats of one lineup, from game to game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, Protocol, Self

from hushroom.isolation.written import Keeping
from hushroom.match.conditions import Conditions
from hushroom.match.record import SeatLog
from hushroom.match.seat import Seat
from hushroom_protocol import Message

News = Literal["output", "fault", "notice", "status", "games", "begun", "truth", "private"]
Tell = Callable[[News, str, str], None]
"""Takes a kind of news, a seat's label and a text."""


class Player(Protocol):
    """What can be put in a seat: a `Program`, an `External` or an `InProcess`."""

    @property
    def hash(self) -> str: ...

    @property
    def parameters(self) -> tuple[tuple[str, Any], ...]: ...


def for_player(message: Message, player: Player) -> Message:
    """Parameters belong to the bot and not to the game, so its seat adds them to `start`."""
    if player.parameters and message["type"] == "start":
        return message | {"parameters": dict(player.parameters)}
    return message


@dataclass(frozen=True)
class Seating:
    conditions: Conditions
    players: Sequence[Player]
    """One for each seat."""
    labels: Sequence[str] = ()
    echo: bool = False
    """Whether the user is shown what the bots print."""
    keeping: Keeping | None = None
    """Without it, nobody looks at what the bots wrote."""


class Table(ABC):
    isolation: str
    clock: str
    logs: Sequence[SeatLog] = ()
    """Of the seats that have left."""
    files: Mapping[str, int] = MappingProxyType({})
    """What became of the files that those wrote."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    @abstractmethod
    def fill(self, wanted: Collection[int], deal: int) -> Mapping[int, Seat]:
        """Have a live seat at just these places."""

    def paused(self) -> AbstractContextManager[None]:
        """Take the answers that are due, and then let no seat run, or be charged, meanwhile."""
        return nullcontext()

    def clear(self) -> None:
        """So that the next game has new seats."""
        self.fill((), 0)
