"""What the bots of every game have in common."""

import random
import sys
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

from hushroom_protocol import Message

SUBSTITUTE: Any = object()
"""`act` may return this to have the referee move for the seat, in a game that allows it."""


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

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The values of what bot.toml declares under [parameters]."""
        if "parameters" in self.setup:
            return dict(self.setup["parameters"])
        return _declared_beside(type(self))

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


def _declared_beside(bot_class: type) -> dict[str, Any]:
    """For a bot in a test or launched by hand, whose bot.toml no referee has read."""
    import tomllib
    from pathlib import Path

    file = getattr(sys.modules.get(bot_class.__module__), "__file__", None)
    if not file or not (manifest := Path(file).with_name("bot.toml")).is_file():
        return {}
    declared = tomllib.loads(manifest.read_text("utf-8-sig")).get("parameters", {})
    return {k: v["default"] if isinstance(v, dict) else v for k, v in declared.items()}
