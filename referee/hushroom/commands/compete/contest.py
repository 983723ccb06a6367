"""A class competition, from its submissions to a finished results file."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hushroom.commands.compete import resume
from hushroom.commands.compete.competition import Competition
from hushroom.commands.compete.field import Field
from hushroom.commands.overall import checked_weights
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import InputError
from hushroom.games import Division
from hushroom.games.chance import commitment
from hushroom.isolation.capacity import default_workers, workers_that_fit
from hushroom.isolation.workspace import Workspace, open_workspace
from hushroom.match.match import Setup
from hushroom.results.reader import Results
from hushroom.results.store import BatchPlan, Store, open_store
from hushroom.running.jobs import Batch
from hushroom.running.loop import play_and_store
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, Pool
from hushroom.running.quarantine import Strikes
from hushroom.running.schedule import batches_of
from hushroom.submissions.earlier import INTAKE_VERSION

if TYPE_CHECKING:
    from hushroom.running.cluster import Cluster

_GUESSABLE_SEED_LENGTH = 20


class Contest:
    """A competition together with its field."""

    def __init__(
        self,
        competition: Competition,
        workspace: Workspace,
        observer: Observer,
        cluster: "Cluster | None" = None,
    ) -> None:
        self.competition, self.workspace, self.observer = competition, workspace, observer
        self.cluster = cluster
        self.isolation = cluster.isolation if cluster else workspace.isolation.name
        self.field = Field(competition, workspace, observer)
        weights = competition.options.weights
        self.weights = weights and checked_weights(weights, self.field.divisions())
        for division in self.field.divisions():
            with self.pool_for(division):
                pass  # refuse a room that cannot fit before anything is built

    def admit(self, earlier: Results | None) -> None:
        teams = earlier.teams() if earlier else []
        with self._pool(1, self.competition.options.worker_count) as pool:
            self.field.admit(pool, {(team.team, team.bot) for team in teams if not team.exclusion})

    def note_weights(self, store: Store) -> None:
        """If none are given, the file keeps those that it has."""
        if self.weights is not None:
            store.note(weights=self.weights)

    def plans(self, division: Division) -> Iterator[BatchPlan]:
        games, size = self.competition.games, self.competition.game.batch_size
        return batches_of(division, self.field.teams, games, size)

    def unplayed(self, division: Division, stored: set[str]) -> Iterator[BatchPlan]:
        return (plan for plan in self.plans(division) if plan.key not in stored)

    def job(self, plan: BatchPlan, seed: str) -> Batch:
        game = self.competition.game
        setup = Setup(game.name, plan.lineup, seed, self.competition.conditions)
        programs = [self.field.program(team) for team in plan.lineup.teams]
        return Batch(setup, programs, plan.deals, game.fresh_processes)

    def pool_for(self, division: Division, *, timing: bool = False) -> AbstractContextManager[Pool]:
        workers = self.competition.options.worker_count
        seats = max(len(lineup.sides) for lineup in division.lineups)
        return self._pool(seats, min(workers, default_workers()) if timing else workers)

    def _pool(self, seats: int, local_workers: int) -> AbstractContextManager[Pool]:
        if self.cluster:
            self.cluster.expect_rooms(seats)
            return nullcontext(self.cluster)
        return LocalPool(self.workspace, workers_that_fit(seats, local_workers), self.observer.hear)


@contextmanager
def open_contest(competition: Competition, observer: Observer) -> Iterator[Contest]:
    out = competition.out
    paths = [path.resolve() for path in (competition.submissions, out) if path]
    private = tuple(path if path.is_dir() else path.parent for path in paths)
    if competition.options.scheduler:
        with _open_on_cluster(competition, observer, private) as contest:
            yield contest
    else:
        with open_workspace_for(competition.options.sandbox, observer, private) as workspace:
            yield Contest(competition, workspace, observer)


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


def run_competition(
    competition: Competition, out: Path, observer: Observer, *, allow_seen_deals: bool
) -> None:
    """Play whatever the results file still lacks."""
    with open_store(out) as store, open_contest(competition, observer) as contest:
        field = contest.field
        if not store.is_new:
            resume.refuse_other_settings(store, competition, contest.isolation)
            field.recognise(store)
            if store.meta("closed"):
                resume.refuse_another_field(out, store.teams(), field.teams.values())
                contest.note_weights(store)
                observer.note(f"{out} is closed, because its seed has been revealed.")
                return
            if not allow_seen_deals:
                resume.refuse_teams_that_saw_deals(store, field.teams.values())
            gone = [t.team for t in store.teams() if t.team not in field.teams]
            if gone:
                observer.note(f"Withdrawn, so their games no longer count: {', '.join(gone)}.")
        contest.admit(None if store.is_new else store)
        if not field.divisions():
            raise too_few_teams(field)
        if store.is_new:
            seed = competition.options.seed_or_new()
            store.begin("competition", competition.game.name, seed, competition.fixed)
            store.note(intake=INTAKE_VERSION)
        store.note(isolation=contest.isolation, members=field.members)
        contest.note_weights(store)
        _announce_commitment(store.seed, observer)

        ranked = [division for division in field.divisions() if not division.whole_field]
        quarantined = _play(contest, store, ranked, ranked)
        everything = field.divisions(without=quarantined)
        if everything != ranked:
            _play(contest, store, everything, [each for each in everything if each.whole_field])
        store.note(complete=True)


def too_few_teams(field: Field) -> InputError:
    playing = [team.team for team in field.teams.values() if not team.exclusion]
    reasons = "".join(
        f"\n{team.team} is excluded: {team.exclusion}\n{team.output}".rstrip()
        for team in field.teams.values()
        if team.exclusion
    )
    return InputError(
        f"There is no game to play with {len(playing)} usable team{'s' * (len(playing) != 1)}. "
        f"Add submissions, or a bundled bot with --yardsticks random.{reasons}"
    )


def _play(
    contest: Contest, store: Store, current: Sequence[Division], to_play: Sequence[Division]
) -> set[str]:
    """Returns the teams that were quarantined."""
    field, observer = contest.field, contest.observer
    keys = (plan.key for division in current for plan in contest.plans(division))
    store.note(complete=False)
    archives = {each.hash: each.archive for each in field.snapshots.values()}
    store.set_field(field.teams.values(), archives, current, keys)
    stored = store.stored_keys()
    unplayed = (plan for division in to_play for plan in contest.unplayed(division, stored))
    observer.expect(sum(len(plan.deals) for plan in unplayed))
    quarantined: set[str] = set()
    for division in to_play:
        strikes = Strikes(contest.competition.options.quarantine_after)
        job_for = partial(contest.job, seed=store.seed)
        for plan in contest.unplayed(division, stored):
            for team in plan.lineup.teams:
                field.program(team)  # a resumed run builds only what it still needs
        observer.status(division.title)
        with contest.pool_for(division) as pool:
            for _ in play_and_store(
                contest.plans(division), job_for, pool, store, observer, strikes
            ):
                pass
        teams = {team for team in strikes.counts if strikes.quarantined(team)}
        store.set_quarantined(division.name, teams)
        quarantined |= teams
    return quarantined


def _announce_commitment(seed: str, observer: Observer) -> None:
    observer.note(f"Commitment to the seed (SHA-256): {commitment(seed)}")
    if len(seed) < _GUESSABLE_SEED_LENGTH:
        observer.note("A bot could find so short a seed by search. For grades, give no seed.")
