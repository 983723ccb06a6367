"""One game in progress: pure rules, with no I/O and no clock."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hushroom.games.generator import Generator

View = dict[str, Any]
"""The game's keys of one message, built field by field for one seat."""

Steps = list[dict[int, Any]]
"""The moves of a game so far: for each step, those of its pending seats."""


class Outcome(NamedTuple):
    name: str
    scores: Sequence[float | None]
    """One for each seat. None leaves the game out of that team's mean."""


class State(ABC):
    """Only `apply` and `lose` may change the state: stored games are rebuilt from those alone."""

    turn: int = 1
    max_faults: int | None = None
    """A seat is lost at this many faults in one game."""
    _grants_substitutes = True
    """Whether a bot may ask for one. If not, asking is giving up its move, as it always was."""
    _may_not_repeat = False
    """A simulator makes no such promise, so its replays are checked against their scores."""

    @abstractmethod
    def pending(self) -> Sequence[int]:
        """The seats that must act now, all at once. Empty when the game is over."""

    def start_view(self, seat: int) -> View:
        return {}

    @abstractmethod
    def act_view(self, seat: int) -> View:
        """What a pending seat is told. It includes `ask`."""

    def end_view(self, seat: int) -> View:
        return {}

    @abstractmethod
    def check(self, seat: int, move: Any) -> str | None:
        """Why the move is illegal, in words that this seat may read, or None if it is legal.

        The move can be any msgpack value except nil.
        """

    @abstractmethod
    def substitute(self, seat: int) -> tuple[Any, str]:
        """The move to play for a seat that gave none, and a sentence that tells it so."""

    @abstractmethod
    def apply(self, moves: Mapping[int, Any]) -> None:
        """Play one checked or substituted move for every pending seat."""

    def lose(self, seats: Sequence[int]) -> None:  # noqa: B027
        """These seats are out. Unless this ends the game, they get substitutes from now on."""

    @abstractmethod
    def outcome(self) -> Outcome:
        """The result of a game that is over."""

    def seat_measures(self, seat: int) -> Mapping[str, float]:
        """Named numbers about a game that is over. They are shown beside the score, unranked."""
        return {}

    def stop(self) -> None:  # noqa: B027
        """End a game that could go on for very long, scored as it stands. Only an audit asks."""

    def luck(self, seat: int, move: Any) -> float:
        """For an audit: no strategy makes a move as good as this legal one with a greater chance.

        It must hold for any player that knows only its messages. It may be below 1 for only one
        request of each seat's game, which is chosen in advance.
        """
        return 1.0

    def twin(self, steps: Steps, seat: int, rng: Generator) -> tuple["State", Steps, int]:
        """For `check-game`: the same game to this seat, with all that it must not know changed.

        This state is as `begin` made it, and `steps` are the moves to come. It may change both.
        It returns the twin's state and steps, and this seat's number there.
        """
        return self, steps, seat

    def narrate_start(self) -> list[str]:
        """Lines that open a replay in the terminal. They may tell the whole truth."""
        return []

    def narrate(self, moves: Mapping[int, Any]) -> list[str]:
        """Lines of a replay, for moves that are about to be applied."""
        return [f"turn {self.turn}: seat {seat} plays {move!r}" for seat, move in moves.items()]


def advance(state: State, moves: Mapping[int, Any], lost: Sequence[int]) -> None:
    """One step of any game, live or replayed."""
    if lost:
        state.lose(lost)
        if not state.pending():
            return
    state.apply(moves)


def quote(move: Any) -> str:
    """A bot's move, made short enough for a fault message."""
    return reprlib.repr(move)[:80]
