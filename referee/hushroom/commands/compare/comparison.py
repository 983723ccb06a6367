"""Plays a comparison. Batches and looks follow from the settings alone, never from the workers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import tee
from typing import Any

from hushroom.commands.compare.sequential import FIRST_LOOK, Difference, SequentialTest
from hushroom.commands.compare.tally import Tally
from hushroom.commands.play import Contender, begin_friendly
from hushroom.commands.settings import conditions_from, worker_count
from hushroom.errors import InputError
from hushroom.games import Division, Entrant, Game, Lineup
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import GameRecord
from hushroom.results.reader import Team
from hushroom.results.store import BatchPlan, Store
from hushroom.running.jobs import Batch, TrialLaunch
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, Pool, in_order
from hushroom.running.schedule import batches_of
from hushroom.submissions.unusable import Unusable


def _plans(division: Division, teams: Mapping[str, Team], most: int) -> Iterator[BatchPlan]:
    """Batches grow with the gaps between looks, since each one launches the bots anew."""
    done = 0
    for size, last in ((FIRST_LOOK, 2), (2 * FIRST_LOOK, 4), (4 * FIRST_LOOK, most)):
        end = min(last * FIRST_LOOK, most)
        yield from (p for p in batches_of(division, teams, end, size) if p.deals.start > done)
        done = end


@dataclass(frozen=True)
class Comparison:
    game: Game
    lineups: Sequence[Lineup]
    contenders: Sequence[Contender]
    """The pair, and then their company."""
    values: Mapping[str, Any]
    observer: Observer

    def play(self, workspace: Workspace, store: Store) -> tuple[Tally, Difference]:
        self._respect_only()
        most = self.values["games"]
        seats = max(len(lineup.sides) for lineup in self.lineups)
        workers = workers_that_fit(seats, worker_count(self.values))
        with LocalPool(workspace, workers, self.observer.hear) as pool:
            self._try_launching(pool)
            facts = self.game, self.lineups, self.contenders, self.values
            division, teams = begin_friendly(*facts, workspace, store)
            self.observer.status(self.game.title)
            self.observer.expect(most * len(self.lineups))
            result = self._until_clear(self._deals(_plans(division, teams, most), pool, store))
        store.note(complete=True)
        return result

    def _until_clear(
        self, deals: Iterator[list[tuple[Lineup, GameRecord]]]
    ) -> tuple[Tally, Difference]:
        test = SequentialTest(self.values["games"])
        tally = Tally([each.team for each in self.contenders[:2]])
        while True:
            tally.add_deal(next(deals))
            if tally.deals in test.looks:
                difference, enough = test.look(tally.deals, tally.differences())
                if enough:
                    return tally, difference

    def _deals(
        self, plans: Iterator[BatchPlan], pool: Pool, store: Store
    ) -> Iterator[list[tuple[Lineup, GameRecord]]]:
        """Each deal's games, one for each lineup."""
        plans, same_plans = tee(plans)
        batches: list[list[tuple[Lineup, GameRecord]]] = []
        for key, (played, _) in enumerate(in_order(pool, map(self._job, same_plans))):
            store.add(plan := next(plans), played)
            self.observer.finished(key, len(played.games))
            batches.append([(plan.lineup, record) for record in played.games])
            if len(batches) == len(self.lineups):
                yield from map(list, zip(*batches, strict=True))
                batches = []

    def _job(self, plan: BatchPlan) -> Batch:
        programs = {each.team: each.program for each in self.contenders}
        seated = [programs[team] for team in plan.lineup.teams]
        facts = self.values["seed"], plan.deals, conditions_from(self.values)
        return Batch(self.game.name, plan.lineup, seated, *facts)

    def _try_launching(self, pool: Pool) -> None:
        trials = {
            team: TrialLaunch(program, conditions_from(self.values))
            for team, _, program in self.contenders
            if isinstance(program, Program)
        }
        for team, (tried, _) in zip(trials, in_order(pool, trials.values()), strict=True):
            if tried.failure:
                raise Unusable(f"{team} cannot play. It {tried.failure.text}.", tried.output)

    def _respect_only(self) -> None:
        for team, snapshot, _ in self.contenders:
            entrant = Entrant(team, snapshot.manifest.only if snapshot else {})
            if not all(entrant.plays(**each.options) for each in self.lineups):
                wanted = ", ".join(f"{key} = {value}" for key, value in entrant.only.items())
                raise InputError(f"{team} plays only with {wanted}. Give the flags for that.")
