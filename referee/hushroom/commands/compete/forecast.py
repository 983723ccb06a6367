"""A dry run: the teams, the number of games, and how long they may take."""

from contextlib import ExitStack
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from hushroom.commands.compete import resume
from hushroom.commands.compete.contest import Contest, open_contest, too_few_teams
from hushroom.commands.settings import Competition
from hushroom.games import Division
from hushroom.games.chance import new_seed
from hushroom.results.reader import Team, open_results
from hushroom.results.store import BatchPlan, stored_keys
from hushroom.running.observer import Observer
from hushroom.running.pool import in_order
from hushroom.running.quarantine import Strikes
from hushroom.running.stopwatch import Stopwatch

_SEATS_SAMPLED = 600
_LINEUPS_SAMPLED = 20


class DivisionForecast(NamedTuple):
    division: str
    title: str
    games: int
    games_to_play: int
    seconds: float
    cut_short: list[tuple[str, ...]]
    """The teams of each timed game that ran too long to wait for."""


@dataclass(frozen=True)
class Forecast:
    teams: list[Team]
    divisions: list[DivisionForecast]
    isolation: str


def forecast(competition: Competition, observer: Observer) -> Forecast:
    """It builds and launches the teams, and times a few games on deals of their own."""
    out = competition.path("out")
    with open_contest(competition, observer) as contest, ExitStack() as stack:
        earlier = stack.enter_context(open_results(out)) if out and out.exists() else None
        if earlier:
            resume.refuse_other_settings(earlier, competition, contest.isolation)
        contest.admit(earlier)
        stored = stored_keys(earlier) if earlier else set()
        divisions = [_sample(contest, each, stored) for each in contest.field.divisions()]
        if not divisions:
            raise too_few_teams(contest.field)
        teams = [team for team in contest.field.teams.values() if team.role != "house"]
        return Forecast(sorted(teams), divisions, contest.isolation)


def _sample(contest: Contest, division: Division, stored: set[str]) -> DivisionForecast:
    contest.observer.status(f"timing {division.title}")
    games = contest.competition.values["games"] * len(division.lineups)
    plans = list(contest.unplayed(division, stored))
    to_play = sum(len(plan.deals) for plan in plans)
    if not plans:
        return DivisionForecast(division.name, division.title, games, 0, 0.0, [])
    chosen = _of_different_lineups(plans)
    jobs = [Stopwatch(contest.job(plan, new_seed(), Strikes(0))) for plan in chosen]
    with contest.pool_for(division, timing=True) as pool:
        timings = [timing for timing, _ in in_order(pool, jobs)]
    launches = to_play if contest.competition.game.fresh_processes else len(plans)
    seconds = fmean(t.launch_seconds * launches + t.game_seconds * to_play for t in timings)
    seconds /= min(pool.size, len(plans))
    timed = zip(chosen, timings, strict=True)
    cut_short = [plan.lineup.teams for plan, timing in timed if not timing.finished]
    return DivisionForecast(division.name, division.title, games, to_play, seconds, cut_short)


def _of_different_lineups(plans: list[BatchPlan]) -> list[BatchPlan]:
    """The schedule repeats its lineups, so even steps through it could time one team only."""
    distinct = list({plan.lineup.teams: plan for plan in plans}.values())
    affordable = max(1, _SEATS_SAMPLED // len(plans[0].lineup.sides))
    count = min(_LINEUPS_SAMPLED, len(distinct), affordable)
    return [distinct[index * len(distinct) // count] for index in range(count)]
