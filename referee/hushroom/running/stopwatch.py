"""A job that times the start of a batch, to estimate the whole."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from hushroom.games.registry import find_game
from hushroom.match.match import Match
from hushroom.running.jobs import Batch
from hushroom.seats.seat import Seat
from hushroom.seats.table import Host, Table

_ENOUGH_SECONDS = 0.3
_MOST_SECONDS = 4.0


class Timing(NamedTuple):
    launch_seconds: float
    game_seconds: float
    finished: bool
    """If not, `game_seconds` is only how long the first game had run."""


class _OutOfTime(Exception):
    pass


class _ImpatientTable(Table):
    deadline = float("inf")

    def wait(self, asked_at: dict[Seat, int] | None = None) -> None:
        if time.monotonic() > self.deadline:
            raise _OutOfTime
        super().wait(asked_at)


@dataclass(frozen=True)
class Stopwatch:
    batch: Batch

    def run(self, host: Host) -> Timing:
        batch, sides = self.batch, self.batch.lineup.sides
        programs, labels = [batch.programs[side] for side in sides], [""] * len(sides)
        games, began = 0, time.monotonic()
        with _ImpatientTable(host, batch.conditions, programs, labels) as table:
            table.fill(range(len(sides)), deal=0)
            launched = time.monotonic()
            table.deadline = launched + _MOST_SECONDS
            with suppress(_OutOfTime):
                while time.monotonic() < launched + _ENOUGH_SECONDS:
                    Match(find_game(batch.game), batch.lineup, batch.seed, games + 1).play(table)
                    games += 1
            playing = time.monotonic() - launched
        return Timing(time.monotonic() - began - playing, playing / max(1, games), games > 0)
