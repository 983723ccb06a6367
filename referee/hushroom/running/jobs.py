"""What a worker can be asked to do. A job and its result are pickled."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from hushroom.games import Game, Lineup
from hushroom.games.registry import find_game
from hushroom.isolation.launch import Program
from hushroom.isolation.tree import can_measure_waiting
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match
from hushroom.match.record import Failure, GameRecord
from hushroom.running.quarantine import Strikes
from hushroom.seats.external import External
from hushroom.seats.table import Host, SeatLog, Table

Result_co = TypeVar("Result_co", covariant=True)
_PROGRESS_SECONDS = 0.2


class Job(Protocol[Result_co]):
    def run(self, host: Host) -> Result_co: ...


@dataclass(frozen=True)
class Played:
    games: list[GameRecord]
    logs: list[SeatLog]
    isolation: str
    clock: str
    play_seconds: float


@dataclass(frozen=True)
class Batch:
    """One lineup playing a run of deals."""

    game: str
    lineup: Lineup
    programs: Sequence[Program | External]
    """One for each side."""
    seed: str
    deals: range
    conditions: Conditions
    fresh_processes: bool = False
    strikes: Strikes = field(default_factory=lambda: Strikes(0))
    echo: bool = False

    def run(self, host: Host) -> Played:
        game, lineup, strikes = find_game(self.game), self.lineup, self.strikes.copy()
        programs = [self.programs[side] for side in lineup.sides]
        labels = [seat_label(game, lineup, seat) for seat in range(len(programs))]
        games: list[GameRecord] = []
        play_seconds, progress_due = 0.0, 0.0
        with Table(host, self.conditions, programs, labels, echo=self.echo) as table:
            for deal in self.deals:
                match = Match(game, lineup, self.seed, deal, strikes.benched_seats(lineup))
                games.append(match.play(table))
                play_seconds += match.play_seconds
                strikes.add_game(lineup, games[-1])
                if self.fresh_processes:
                    table.dismiss(list(table.seats))
                if time.monotonic() > progress_due:
                    host.tell("games", "", str(len(games)))
                    progress_due = time.monotonic() + _PROGRESS_SECONDS
        all_launched = not any(isinstance(program, External) for program in self.programs)
        return Played(
            games,
            table.logs,
            host.workspace.isolation if all_launched else "process",
            "fair" if all_launched and can_measure_waiting() else "wall",
            play_seconds,
        )


@dataclass(frozen=True)
class Tried:
    failure: Failure | None
    output: str
    seconds: float


@dataclass(frozen=True)
class TrialLaunch:
    """Does this bot get as far as its hello?"""

    program: Program
    conditions: Conditions

    def run(self, host: Host) -> Tried:
        began = time.perf_counter()
        with Table(host, self.conditions, [self.program], [""]) as table:
            table.fill([0], deal=0)
            seat = table.seats[0]
            seconds = time.perf_counter() - began
        failure = None if seat.greeted else seat.failure()
        return Tried(failure, seat.log.text(), seconds)


def seat_label(game: Game, lineup: Lineup, seat: int) -> str:
    return f"{lineup.team_at(seat)} ({game.seat_name(seat)})"
