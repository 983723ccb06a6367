"""What a worker can be asked to do. A job and its result are pickled."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from hushroom.isolation.written import Keeping
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match, Setup, Step, play
from hushroom.match.record import GameRecord, Played
from hushroom.match.seat import Failure
from hushroom.running.strikes import Strikes
from hushroom.seats.table import Player, Seating, Table, Tell

Result_co = TypeVar("Result_co", covariant=True)
_NEWS_SECONDS = 0.2
_ENOUGH_SECONDS, _MOST_SECONDS = 0.3, 4.0


class Aside(NamedTuple):
    """Something for the job that a worker is running."""

    content: Any


def _deaf() -> Any:
    raise NotImplementedError("only a LocalPool passes things on to a job")


class Worker(NamedTuple):
    """What a job is lent by whatever runs it."""

    table: Callable[[Seating], Table]
    tell: Tell
    listen: Callable[[], Any] = _deaf
    """Waits for what `LocalPool.pass_on` is given."""


class Job(Protocol[Result_co]):
    def run(self, worker: Worker) -> Result_co: ...


@dataclass(frozen=True)
class Batch:
    """One lineup playing a run of deals."""

    setup: Setup
    players: Sequence[Player]
    """One for each side."""
    deals: range
    fresh_processes: bool = False
    strikes: Strikes = field(default_factory=lambda: Strikes(0))
    echo: bool = False
    keeping: Keeping | None = None

    def seating(self) -> Seating:
        sides = self.setup.lineup.sides
        labels = [*map(self.setup.label, range(len(sides)))]
        players = [self.players[side] for side in sides]
        return Seating(self.setup.conditions, players, labels, self.echo, self.keeping)

    def run(self, worker: Worker) -> Played:
        lineup, strikes = self.setup.lineup, self.strikes.copy()
        games: list[GameRecord] = []
        seconds, news_due = 0.0, 0.0
        with worker.table(self.seating()) as table:
            for deal in self.deals:
                seconds -= time.perf_counter()
                match = Match(self.setup, deal, strikes.benched_seats(lineup))
                seconds += time.perf_counter()
                seats = table.fill(match.players(), deal)
                began = time.perf_counter()
                self._narrate(match, play(match, seats), worker.tell)
                games.append(match.record())
                seconds += (now := time.perf_counter()) - began
                strikes.add_game(lineup, games[-1])
                if self.fresh_processes:
                    table.clear()
                if now > news_due:
                    worker.tell("games", "", str(len(games)))
                    news_due = now + _NEWS_SECONDS
        return Played(games, table.logs, table.isolation, table.clock, seconds, {**table.files})

    def _narrate(self, match: Match, steps: Iterator[Step], tell: Tell) -> None:
        news_due = time.perf_counter() + 2 * _NEWS_SECONDS
        for step in steps:
            for seat, fault in step.faults.items() if self.echo else ():
                text = f"deal {match.deal}, turn {fault.turn}: {fault.message}"
                tell("fault", self.setup.label(seat), text)
            if len(step.moves) > 4 and time.perf_counter() > news_due:
                tell("status", "", f"deal {match.deal}, turn {match.state.turn}")
                news_due = time.perf_counter() + 2 * _NEWS_SECONDS


class Launched(NamedTuple):
    failure: Failure | None
    output: str
    seconds: float
    """As its clock charged them."""


@dataclass(frozen=True)
class Launch:
    """Does this bot get as far as its hello?"""

    player: Player
    conditions: Conditions

    def run(self, worker: Worker) -> Launched:
        with worker.table(Seating(self.conditions, [self.player])) as table:
            reply, time_us, _ = table.fill([0], deal=0)[0].answer()
        failure = reply if isinstance(reply, Failure) else None
        return Launched(failure, "".join(log.text for log in table.logs), time_us / 1e6)


class Timing(NamedTuple):
    launch_seconds: float
    game_seconds: float
    finished: bool
    """If not, `game_seconds` is only how long the first game had run."""


@dataclass(frozen=True)
class Stopwatch:
    """Times the start of a batch, to estimate the whole."""

    batch: Batch

    def run(self, worker: Worker) -> Timing:
        games, playing, began = 0, 0.0, time.perf_counter()
        with worker.table(self.batch.seating()) as table:
            while playing < _ENOUGH_SECONDS:
                match = Match(self.batch.setup, games + 1)
                seats = table.fill(match.players(), match.deal)
                dealt = time.perf_counter()
                games += all(
                    time.perf_counter() < dealt + _MOST_SECONDS for _ in play(match, seats)
                )
                playing += time.perf_counter() - dealt
        return Timing(time.perf_counter() - began - playing, playing / max(1, games), games > 0)
