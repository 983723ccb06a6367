"""A competition together with its field, and the workers that will play it."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hushroom.commands.compete import resume
from hushroom.commands.compete.competition import Competition
from hushroom.commands.compete.field import Field
from hushroom.commands.compete.plan import Plan
from hushroom.commands.overall import checked_weights
from hushroom.commands.settings import try_files
from hushroom.commands.workspace import open_workspace_for
from hushroom.games import Division
from hushroom.isolation.capacity import default_workers, workers_that_fit
from hushroom.isolation.workspace import Workspace, open_workspace
from hushroom.match.match import Setup
from hushroom.results.reader import Results
from hushroom.results.store import BatchPlan, Store
from hushroom.running.jobs import Batch
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, Pool

if TYPE_CHECKING:
    from hushroom.running.cluster import Cluster


class Contest:
    def __init__(
        self,
        competition: Competition,
        workspace: Workspace,
        observer: Observer,
        cluster: "Cluster | None" = None,
    ) -> None:
        self.competition, self.workspace, self.observer = competition, workspace, observer
        self.cluster = cluster
        self._local: LocalPool | None = None
        self.isolation = cluster.isolation if cluster else workspace.isolation.name
        self.field = Field(competition, workspace, observer)
        weights, divisions = competition.options.weights, self.field.divisions(outline=True)
        try_files(competition.game, (division.lineups[0] for division in divisions))
        self.weights = weights and checked_weights(weights, divisions)
        for division in divisions:
            self.tables_for(division)  # refuse a room that cannot fit before anything is built

    @property
    def fixed(self) -> dict[str, Any]:
        tables = self.field.planner.tables
        return ({"tables": tables} if tables else {}) | self.competition.fixed

    def recognise(self, earlier: Results) -> None:
        resume.refuse_other_settings(earlier, self.competition, self.isolation)
        self.field.recognise(earlier)

    def admit(self, earlier: Results | None) -> None:
        teams = earlier.teams() if earlier else []
        pool = self._pool(1, self.competition.options.worker_count)
        self.field.admit(pool, {(team.team, team.bot) for team in teams if not team.exclusion})
        self.field.check_divisions()

    def note_weights(self, store: Store) -> None:
        """If none are given, the file keeps those that it has."""
        if self.weights is not None:
            store.note(weights=self.weights)

    def plan(self, earlier: Results | None) -> Plan:
        """A file keeps its own number of games, unless more are asked for."""
        game, asked = self.competition.game, self.competition.options.games
        if not earlier:
            return Plan(self.field.teams, game.batch_size, asked or game.default_games)
        games, breaks = earlier.meta("settings")["games"], earlier.meta("breaks", ())
        plan = Plan(self.field.teams, game.batch_size, games, tuple(breaks))
        return plan.extended(asked or games, earlier)

    def job(self, plan: BatchPlan, seed: str) -> Batch:
        game = self.competition.game
        graded = [team for team in plan.lineup.teams if self.field.teams[team].role == "entrant"]
        setup = Setup(game.name, plan.lineup, seed, self.competition.conditions, graded=graded)
        programs = [self.field.program(team) for team in plan.lineup.teams]
        return Batch(setup, programs, plan.deals, game.fresh_processes)

    def tables_for(self, division: Division) -> int:
        """How many of its games can be played at once."""
        if self.cluster:
            return self.pool_for([division]).size
        return workers_that_fit(_largest_room([division]), self.competition.options.worker_count)

    def pool_for(self, divisions: Iterable[Division], *, timing: bool = False) -> Pool:
        """It lasts until the next is asked for."""
        workers = self.competition.options.worker_count
        workers = min(workers, default_workers()) if timing else workers
        return self._pool(_largest_room(divisions), workers)

    def close(self) -> None:
        if self._local:
            self._local.close()

    def _pool(self, seats: int, local_workers: int) -> Pool:
        """The same workers serve while they fit, since each takes a while to start."""
        if self.cluster:
            self.cluster.expect_rooms(seats)
            return self.cluster
        size = workers_that_fit(seats, local_workers)
        if not self._local or self._local.share.workers != size:
            self.close()
            self._local = LocalPool(self.workspace, size, self.observer.hear)
        return self._local


def _largest_room(divisions: Iterable[Division]) -> int:
    return max(len(lineup.sides) for each in divisions for lineup in each.lineups)


@contextmanager
def open_contest(competition: Competition, observer: Observer) -> Iterator[Contest]:
    out = competition.out
    paths = [path.resolve() for path in (competition.submissions, out) if path]
    private = tuple(path if path.is_dir() else path.parent for path in paths)
    if competition.options.scheduler:
        with _open_on_cluster(competition, observer, private) as contest:
            yield contest
    else:
        with (
            open_workspace_for(competition.options.sandbox, observer, private) as workspace,
            closing(Contest(competition, workspace, observer)) as contest,
        ):
            yield contest


@contextmanager
def _open_on_cluster(
    competition: Competition, observer: Observer, private: tuple[Path, ...]
) -> Iterator[Contest]:
    from hushroom.running.cluster import open_cluster
    from hushroom.running.lease import Needs, code_digests

    options, game = competition.options, competition.game.name
    needs = Needs(game, code_digests(game), options.sandbox, private)
    observer.status(f"waiting for the cluster at {options.scheduler}")
    with (
        open_workspace("off") as workspace,  # it only holds archives: no team's code runs here
        open_cluster(str(options.scheduler), needs, workspace, observer.note) as cluster,
    ):
        cluster.most_tables = options.workers
        yield Contest(competition, workspace, observer, cluster)
