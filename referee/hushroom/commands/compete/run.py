"""A class competition, from its submissions to a finished results file."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from hushroom.commands.compete import resume
from hushroom.commands.compete.competition import Competition
from hushroom.commands.compete.contest import Contest, open_contest
from hushroom.commands.compete.plan import Plan
from hushroom.commands.same_rules import same_rules
from hushroom.games import Division
from hushroom.games.chance import commitment
from hushroom.results.store import BatchPlan, Store, open_store
from hushroom.running.loop import play_and_store
from hushroom.running.observer import Observer
from hushroom.running.quarantine import Quarantine
from hushroom.running.schedule import MOST_GAMES
from hushroom.submissions.earlier import INTAKE_VERSION
from hushroom.text import counted

_GUESSABLE_SEED_LENGTH = 20
_FIRST_ROUND = 5


def run_competition(
    competition: Competition, out: Path, observer: Observer, *, allow_seen_deals: bool
) -> None:
    """Play whatever the results file still lacks."""
    seconds = competition.seconds
    with (
        open_store(out) as store,
        same_rules(store, competition.game),
        open_contest(competition, observer) as contest,
    ):
        field, earlier = contest.field, None if store.is_new else store
        if earlier:
            contest.recognise(earlier)
            if store.meta("closed"):
                resume.refuse_additions(store, competition, field.teams.values())
                contest.note_weights(store)
                observer.note(f"{out} is closed, because its seed has been revealed.")
                return
            if not allow_seen_deals:
                resume.refuse_teams_that_saw_deals(store, field.teams.values())
            if gone := [t.team for t in store.teams() if t.team not in field.teams]:
                observer.note(f"Withdrawn, so their games no longer count: {', '.join(gone)}.")
        contest.admit(earlier)
        plan = contest.plan(earlier)
        if not earlier:
            seed, settings = field.planner.seed, {"games": plan.games}
            store.begin("competition", competition.game.name, seed, settings | contest.fixed)
            store.note(intake=INTAKE_VERSION, seated_by_code=True)
        store.note(isolation=contest.isolation, members=field.members)
        contest.note_weights(store)
        observer.note(f"Commitment to the seed (SHA-256): {commitment(store.seed)}")
        if len(store.seed) < _GUESSABLE_SEED_LENGTH:
            observer.note("A bot could find so short a seed by search. For grades, give no seed.")
        if seconds is None:
            _play_all(contest, store, plan)
        else:
            _play_for(seconds, contest, store, plan)


def _play_for(seconds: float, contest: Contest, store: Store, plan: Plan) -> None:
    """Each round is played by every lineup, and is sized to take half of the time that is left."""
    end, most = time.perf_counter() + seconds, contest.competition.options.games or MOST_GAMES
    games = store.last_deal()
    if games:  # a stopped round, and a late team's games, come first
        _play_all(contest, store, plan := plan.extended(games, store))
    deals = _FIRST_ROUND
    while games < most and ((began := time.perf_counter()) < end or not games):
        games = min(most, games + deals)
        _play_all(contest, store, plan := plan.extended(games, store))
        now = time.perf_counter()
        deals = max(1, int(deals * (end - now) / (now - began) / 2))
    contest.observer.note(f"Each lineup has played {counted(games, 'deal')}.")


def _play_all(contest: Contest, store: Store, plan: Plan) -> None:
    settings = {"games": plan.games} | contest.fixed
    store.note(complete=False, settings=settings, breaks=plan.breaks)
    ranked = [division for division in contest.field.divisions() if not division.whole_field]
    quarantined = _play(contest, store, plan, ranked, ranked)
    everything = contest.field.divisions(without=quarantined)
    if everything != ranked:
        _play(contest, store, plan, everything, [each for each in everything if each.whole_field])
    store.note(complete=True)


def _play(
    contest: Contest,
    store: Store,
    plan: Plan,
    current: Sequence[Division],
    to_play: Sequence[Division],
) -> set[str]:
    """Returns the teams that were quarantined."""
    field, observer = contest.field, contest.observer
    keys = (batch.key for division in current for batch in plan.stored(division, store))
    archives = {each.hash: each.archive for each in field.snapshots.values()}
    store.note(**field.planner.facts())
    store.set_field(field.teams.values(), archives, current, keys)
    lacking = [each for division in to_play for each in plan.lacking(division, store)]
    observer.expect(sum(games for _, games in lacking))
    for team in (team for lineup, _ in lacking for team in lineup.teams):
        field.program(team)  # a resumed run builds only what it still needs
    yardsticks = [team.team for team in field.teams.values() if team.role == "yardstick"]
    quarantine = Quarantine(contest.competition.options.quarantine_after, yardsticks)
    job_for = partial(contest.job, seed=store.seed)
    # Divisions share a pool where they can, so that no worker waits for the end of one.
    for _, group in groupby(to_play, contest.tables_for):
        divisions = [*group]
        pool = contest.pool_for(divisions)
        batches = (b for each in divisions for b in _announced(plan, each, observer))
        for _ in play_and_store(batches, job_for, pool, store, observer, quarantine):
            pass
        for each in divisions:
            store.set_quarantined(each.name, quarantine.teams(each.name))
    return {team for each in to_play for team in quarantine.teams(each.name)}


def _announced(plan: Plan, division: Division, observer: Observer) -> Iterator[BatchPlan]:
    observer.status(division.title)
    return plan.batches(division)
