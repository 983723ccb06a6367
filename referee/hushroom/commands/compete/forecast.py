"""A dry run: the teams, the number of games, and how long they may take."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple

from hushroom.commands.compete.competition import Competition
from hushroom.commands.compete.contest import Contest, open_contest
from hushroom.commands.result import Blocks, Result
from hushroom.commands.standings import exclusions
from hushroom.commands.terminal import Grid, Line
from hushroom.games import Division, Game, Lineup
from hushroom.games.chance import new_seed
from hushroom.results.export import exclusion_json
from hushroom.results.reader import Results, Team, open_results
from hushroom.running.jobs import Stopwatch
from hushroom.running.observer import Observer
from hushroom.running.pool import in_order
from hushroom.text import counted, duration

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


@dataclass(frozen=True, repr=False)
class Forecast(Result):
    _game: Game
    _teams: list[Team]
    _divisions: list[DivisionForecast]
    _isolation: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "game": self._game.name,
            "isolation": self._isolation,
            "teams": [team.team for team in self._teams if not team.exclusion],
            "excluded": [exclusion_json(team) for team in self._teams if team.exclusion],
            "games": sum(each.games for each in self._divisions),
            "games_to_play": sum(each.games_to_play for each in self._divisions),
            "estimated_seconds": round(sum(each.seconds for each in self._divisions), 1),
        }

    def _blocks(self) -> Blocks:
        teams = [[t.team, t.source, (t.bot or "")[:12]] for t in self._teams if not t.exclusion]
        yield Grid(counted(len(teams), "team"), ["team", "submission", "hash"], teams, [0, 1, 2])
        yield from exclusions(self._teams)
        divisions = self._divisions
        yield Grid(
            self._game.title,
            ["division", "games", "still to play", "time"],
            (
                [d.title, f"{d.games:,}", f"{d.games_to_play:,}", duration(d.seconds)]
                for d in divisions
            ),
        )
        games = counted(sum(each.games_to_play for each in divisions), "game")
        bound = "at least" if any(each.cut_short for each in divisions) else "about"
        yield Line(f"\n{games} to play, in {bound} {duration(sum(d.seconds for d in divisions))}.")
        for each in divisions:
            if slow := "; ".join(" with ".join(teams) for teams in each.cut_short):
                text = f"{each.title} may take far longer. A game was too long to time for"
                yield Line(f"{text}: {slow}.")
        yield Line("That estimate comes from a few timed games. Nothing was stored.", "dim")


def forecast(competition: Competition, observer: Observer) -> Forecast:
    """It builds and launches the teams, and times a few games on deals of their own."""
    out = competition.out
    with open_contest(competition, observer) as contest, ExitStack() as stack:
        earlier = stack.enter_context(open_results(out)) if out and out.exists() else None
        if earlier:
            contest.recognise(earlier)
        contest.admit(earlier)
        divisions = [_sample(contest, each, earlier) for each in contest.field.divisions()]
        teams = [team for team in contest.field.teams.values() if team.role != "house"]
        return Forecast(competition.game, sorted(teams), divisions, contest.isolation)


def _sample(contest: Contest, division: Division, earlier: Results | None) -> DivisionForecast:
    contest.observer.status(f"timing {division.title}")
    plan = contest.plan(earlier)
    games, lacking = plan.games * len(division.lineups), plan.lacking(division, earlier)
    if not lacking:
        return DivisionForecast(division.name, division.title, games, 0, 0.0, [])
    to_play = sum(count for _, count in lacking)
    batches = sum(-(-count // plan.batch_size) for _, count in lacking)
    chosen = replace(division, lineups=_spread([lineup for lineup, _ in lacking]))
    jobs = [Stopwatch(contest.job(b, new_seed())) for b in replace(plan, games=1).batches(chosen)]
    pool = contest.pool_for([division], timing=True)
    timings = [timing for timing, _ in in_order(pool, jobs)]
    launches = to_play if contest.competition.game.fresh_processes else batches
    seconds = fmean(t.launch_seconds * launches + t.game_seconds * to_play for t in timings)
    seconds /= min(pool.size, batches)
    timed = zip(chosen.lineups, timings, strict=True)
    cut_short = [lineup.teams for lineup, timing in timed if not timing.finished]
    return DivisionForecast(division.name, division.title, games, to_play, seconds, cut_short)


def _spread(lineups: list[Lineup]) -> tuple[Lineup, ...]:
    affordable = max(1, _SEATS_SAMPLED // len(lineups[0].sides))
    count = min(_LINEUPS_SAMPLED, len(lineups), affordable)
    return tuple(lineups[index * len(lineups) // count] for index in range(count))
