"""The loop, with workers that finish in any order and runs that stop at any moment."""

import random
import tracemalloc
from contextlib import suppress
from itertools import combinations

import pytest

from hushroom.commands.compete.plan import Plan
from hushroom.games import Division, Lineup
from hushroom.match.conditions import Conditions
from hushroom.match.match import Setup
from hushroom.match.record import Fault, GameRecord, Played, SeatLog, Thinking
from hushroom.results.reader import Team
from hushroom.results.store import open_store
from hushroom.running.jobs import Batch
from hushroom.running.loop import play_and_store
from hushroom.running.observer import Observer
from hushroom.running.quarantine import Quarantine

CHANCE_OF_CRASH = {"good": 0, "rare": 0.1, "flaky": 0.55, "broken": 1, "fine": 0}
TEAMS = {team: Team(team, bot=team) for team in CHANCE_OF_CRASH}


class Stopped(Exception):
    pass


class ShuffledPool:
    """It makes up each game from its teams and its deal. `stuck` is a batch that ends last."""

    def __init__(self, rng, size, stop_after=None, stuck=None):
        self.size, self._rng, self._left, self._stuck = size, rng, stop_after, stuck
        self._jobs = []

    def submit(self, key, job):
        self._jobs.append((key, job, job.strikes.copy()))

    def next_done(self):
        ready = [job for job in self._jobs if job[0] != self._stuck]
        if self._left == 0 or not ready:
            raise Stopped
        self._left = self._left and self._left - 1
        self._jobs.remove(chosen := self._rng.choice(ready[: self.size]))
        key, job, strikes = chosen
        lineup, games = job.setup.lineup, []
        for deal in job.deals:
            benched = strikes.benched_seats(lineup)
            faults = [
                Fault(0, 1, seat, "crash", "")
                for seat, team in enumerate(lineup.teams)
                if not benched
                and random.Random(f"{lineup.teams}{seat}{deal}").random() < CHANCE_OF_CRASH[team]
            ]
            idle = [Thinking(0, 0, 0)] * 2
            games.append(GameRecord(deal, "", [1, 1], faults, [], benched, [1, 1], idle, b"", b""))
            strikes.add_game(lineup, games[-1])
        return key, Played(games, [SeatLog(0, 1, str(len(faults)))], "sandbox", "fair", 0), 0


def pairs(teams):
    return Division("d", "D", tuple(Lineup(pair, (0, 1)) for pair in combinations(teams, 2)))


def job_for(plan):
    return Batch(Setup("escape", plan.lineup, "s", Conditions()), [], plan.deals)


def run(store, pool, games=7, teams=TEAMS):
    plan, division, quarantine = Plan(TEAMS, 3, games), pairs(teams), Quarantine(4)
    if store.is_new:
        store.begin("competition", "escape", "s", {})
    store.set_field(TEAMS.values(), {}, [division], (b.key for b in plan.stored(division, store)))
    with suppress(Stopped):
        for _ in play_and_store(
            plan.batches(division), job_for, pool, store, Observer(), quarantine
        ):
            pass
    return quarantine.teams("d")


def rows(store):
    tables = ("batches", "games", "sides", "moves", "faults", "logs")
    return [sorted(store.connection.execute(f"SELECT * FROM {table}")) for table in tables]


@pytest.mark.parametrize("seed", range(20))
def test_any_workers_and_any_stops_give_one_workers_file_row_for_row(seed):
    rng = random.Random(seed)
    with open_store(None) as alone, open_store(None) as shuffled:
        quarantined = run(alone, ShuffledPool(rng, 1))
        for _ in range(seed % 4):
            run(shuffled, ShuffledPool(rng, rng.randint(1, 8), stop_after=rng.randrange(15)))
        assert run(shuffled, ShuffledPool(rng, rng.randint(2, 8))) == quarantined
        assert rows(shuffled) == rows(alone)
        assert [*alone.game_ids()] == [*range(1, 71)]
    assert "broken" in quarantined and not quarantined & {"good", "fine", "rare"}


@pytest.mark.parametrize("late", TEAMS)
def test_a_late_team_leaves_the_same_games_benched_as_one_on_time(late):
    def benched(store):
        games = map(store.stored_game, store.game_ids())
        return sorted((game.lineup.teams, game.record.deal, game.record.benched) for game in games)

    rng = random.Random(late)
    with open_store(None) as on_time, open_store(None) as later:
        run(on_time, ShuffledPool(rng, 1))
        run(later, ShuffledPool(rng, 3), teams=[team for team in TEAMS if team != late])
        run(later, ShuffledPool(rng, 3))
        assert benched(later) == benched(on_time)


def test_a_batch_that_never_ends_keeps_no_other_from_being_stored():
    first = next(Plan(TEAMS, 3, 30).batches(pairs(TEAMS)))
    with open_store(None) as store:
        run(store, ShuffledPool(random.Random(1), 2, stuck=first.key), games=30)
        assert [*store.game_ids()] == [n for n in range(1, 301) if not 19 <= n <= 21]


def test_planning_ten_million_games_takes_the_memory_of_a_thousand():
    def peak(games):
        with open_store(None) as store:
            tracemalloc.start()
            run(store, ShuffledPool(random.Random(1), 2, stop_after=20), games)
            lacking = Plan(TEAMS, 3, games).lacking(pairs(TEAMS), store)
            assert sum(count for _, count in lacking) == 10 * games - store.game_count()
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    assert peak(1000) * 1.2 > peak(10_000_000)
