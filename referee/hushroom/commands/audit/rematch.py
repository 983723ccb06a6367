"""A job that plays a lineup again, with the timing of some games evened out."""

import time
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hushroom.games import Game, Lineup
from hushroom.games.registry import find_game
from hushroom.isolation.launch import Program
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match
from hushroom.match.record import GameRecord
from hushroom.seats.table import Host, Table

_STEPS_REMEMBERED = 200
_SHARE_COVERED = 0.98  # or one stall of the machine would slow every later step


class Rematched(NamedTuple):
    evened: bool | None
    """None for the first game, which only finds out how long the steps take."""
    record: GameRecord


@dataclass(frozen=True)
class Rematch:
    """Both kinds of game share processes, so that what a bot learns or draws affects both alike."""

    game: str
    lineup: Lineup
    programs: Sequence[Program]
    conditions: Conditions
    seed: str
    evened: Sequence[bool]
    fresh_processes: bool
    most_steps: int

    def run(self, host: Host) -> list[Rematched]:
        game, pace = find_game(self.game), _Pace()
        programs = [self.programs[side] for side in self.lineup.sides]
        games = []
        with Table(host, self.conditions, programs, [""] * len(programs)) as table:
            for deal, evened in enumerate([None, *self.evened], 1):
                match = _PacedMatch(self, game, deal, pace, bool(evened))
                games.append(Rematched(evened, match.play(table)))
                if self.fresh_processes:
                    table.dismiss(list(table.seats))
        return games


class _Pace:
    """How long each kind of step takes at its slowest."""

    def __init__(self) -> None:
        self._seconds: dict[Hashable, deque[float]] = defaultdict(
            lambda: deque(maxlen=_STEPS_REMEMBERED)
        )

    def slowest(self, kind: Hashable) -> float:
        seconds = sorted(self._seconds[kind])
        return seconds[int(_SHARE_COVERED * len(seconds))] if seconds else 0.0

    def add(self, kind: Hashable, seconds: float) -> None:
        self._seconds[kind].append(seconds)


class _PacedMatch(Match):
    def __init__(self, job: Rematch, game: Game, deal: int, pace: _Pace, evened: bool) -> None:
        super().__init__(game, job.lineup, job.seed, deal)
        self._pace, self._evened, self._most_steps = pace, evened, job.most_steps

    def play_step(self, pending: Sequence[int]) -> None:
        kind = tuple(pending), self.state.turn == 1  # a first move has set-up in it
        length = self._pace.slowest(kind) if self._evened else 0.0
        began = time.monotonic()
        super().play_step(pending)
        taken = time.monotonic() - began
        self._pace.add(kind, taken)
        if length > taken:
            time.sleep(length - taken)
        if self.step == self._most_steps and self.state.pending():
            self.state.stop()
