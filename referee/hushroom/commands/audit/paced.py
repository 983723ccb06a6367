"""A job that plays a lineup again, with the timing of some games evened out."""

import time
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hushroom.match.match import Match, play
from hushroom.match.record import GameRecord
from hushroom.running.jobs import Batch, Worker

_STEPS_REMEMBERED = 200
_SHARE_COVERED = 0.98  # or one stall of the machine would slow every later step


class PacedGame(NamedTuple):
    evened: bool | None
    """None for the first game, which only finds out how long the steps take."""
    record: GameRecord


@dataclass(frozen=True)
class PacedBatch:
    """Both kinds of game share processes, so that what a bot learns or draws affects both alike."""

    batch: Batch
    evened: Sequence[bool]
    """For each deal but the first."""
    most_steps: int

    def run(self, worker: Worker) -> list[PacedGame]:
        games = []
        lengths = defaultdict[Hashable, deque[float]](lambda: deque(maxlen=_STEPS_REMEMBERED))
        with worker.table(self.batch.seating()) as table:
            for deal, evened in zip(self.batch.deals, [None, *self.evened], strict=True):
                match = Match(self.batch.setup, deal)
                seats, began = table.fill(match.players(), deal), time.perf_counter()
                for step in play(match, seats):
                    seconds = time.perf_counter() - began
                    alike = lengths[tuple(step.moves), match.state.turn == 1]  # that has set-up
                    if evened and alike:
                        slowest = sorted(alike)[int(_SHARE_COVERED * len(alike))]
                        time.sleep(max(0, slowest - seconds))
                    alike.append(seconds)
                    if step.number == self.most_steps:
                        match.state.stop()
                    began = time.perf_counter()
                games.append(PacedGame(evened, match.record()))
                if self.batch.fresh_processes:
                    table.clear()
        return games
