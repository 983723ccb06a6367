"""What the bots of every game have in common."""

import random
from typing import Any, ClassVar, NamedTuple, Self

from hushroom_protocol import Message


class Result(NamedTuple):
    outcome: str
    score: float | None


class Bot:
    """One seat in one game. Every game gets a new instance, so nothing on `self` goes stale.

    For a game that has no class of its own, subclass this, set `game`, and write `act`.
    """

    game: ClassVar[str]

    setup: Message
    """The game's `start` message."""
    seed: int
    rng: random.Random
    """Seeded by the referee, so that a game can be played again exactly."""

    def start(self) -> None:
        """Called before the game's first turn."""

    def act(self, request: Message) -> Any:
        """Return the move for one `act` message."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(self, request)")

    def end(self, result: Result) -> None:
        """Called after the game's last turn."""

    @classmethod
    def run(cls) -> None:
        """Connect to the referee, and play until it says goodbye."""
        from hushroom_sdk.connection import run  # which imports this module

        run(cls)

    @classmethod
    def _seated(cls, setup: Message) -> Self:
        """An instance whose __init__ has yet to run, so that it can already use these facts."""
        bot = cls.__new__(cls)
        bot.setup = setup
        bot.seed = setup["seed"]
        bot.rng = random.Random(bot.seed)
        bot._read_start(setup)
        return bot

    def _read_start(self, setup: Message) -> None:
        pass

    def _read_end(self, end: Message) -> None:
        pass
