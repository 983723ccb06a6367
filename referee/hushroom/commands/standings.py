"""A results file's standings, as a program and as a person read them."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from hushroom.commands.overall import overall_blocks
from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Grid, Line
from hushroom.match.record import EXTERNAL
from hushroom.results import reader, remarks
from hushroom.results import standings as tables
from hushroom.results.export import exclusion_json
from hushroom.results.overall import overall
from hushroom.results.reader import Results, Team
from hushroom.results.rows import game_rows
from hushroom.results.standings import DivisionTable
from hushroom.text import counted, number, one_line
from hushroom_protocol import FAULT_KINDS

_MOST_TEAMS_HEAD_TO_HEAD = 16
_OUTPUT_LINES = 8


class Standings(Result):
    """They are read whole, so the file is not held open."""

    def __init__(self, results: Results, *, head_to_head: bool = True) -> None:
        self._game, self._teams = results.game, results.teams()
        self._tables = tables.standings(results)
        self._shows_meetings = head_to_head and not results.meta("swept")  # too many to print
        self._faults, self._game_count = tables.fault_counts(results), results.game_count()
        self.game: str = results.game.name
        self.isolation, self.clock = results.isolation(), results.clock()
        self.commitment: str = results.meta("commitment")
        self.complete: bool = results.meta("complete", False)
        self.excluded = [exclusion_json(team) for team in self._teams if team.exclusion]
        self.standings = tables.standing_rows(results.game, self._tables)
        self.clashes = tables.clash_rows(self._tables)
        self._overall = overall(results, self._tables)
        self._is_competition = results.meta("kind") == "competition"
        self.overall, self.weights = self._overall.to_rows(), self._overall.weights

    def to_dict(self) -> dict[str, Any]:
        keys = ("game", "isolation", "clock", "commitment", "complete", "excluded", "standings")
        return {key: getattr(self, key) for key in (*keys, "clashes", "overall", "weights")}

    def _blocks(self) -> Blocks:
        for table in self._tables:
            yield self._division(table)
            yield from (Line(one_line(text), "yellow") for text in remarks.warnings(table.rows))
            yield from self._head_to_head(table) if self._shows_meetings else ()
        if self._is_competition:
            yield from overall_blocks(self._overall)
        if self._faults:
            faults = sorted(self._faults.items())
            rows = ([team, *(kinds[kind] for kind in FAULT_KINDS)] for team, kinds in faults)
            yield Grid("Faults", ["team", *FAULT_KINDS], rows)
        yield from exclusions(self._teams)
        yield Line("")
        yield from (Line(text, "dim") for text in self._footnotes())

    def _division(self, table: DivisionTable) -> Grid:
        outcomes = self._game.counted_outcomes
        measures = [*table.rows[0].measures]
        adjusted = any(row.is_adjusted for row in table.rows)
        rows = [
            [
                remarks.written_rank(row),
                row.team + " (quarantined)" * row.quarantined,
                *[number(row.ranked_on)] * adjusted,
                number(row.mean),
                "-"
                if row.low is None
                else f"{number(row.low)} to {number(row.high)}{'*' * row.rough}",
                *(number(row.measures[name]) for name in measures),
                f"{row.games:,}",
                *(f"{row.outcomes[outcome]:,}" for outcome in outcomes),
                f"{row.faults:,}",
            ]
            for row in table.rows
        ]
        direction = "lower" if self._game.lower_is_better else "higher"
        unranked = "" if table.division.ranked else ", unranked"
        title = f"{table.division.title} ({direction} is better{unranked})"
        header = ["rank", "team", *["ranked on"] * adjusted, "mean", "95% interval", *measures]
        return Grid(title, [*header, "games", *outcomes, "faults"], rows, left=[1])

    def _head_to_head(self, table: DivisionTable) -> Blocks:
        teams = [row.team for row in table.rows]
        means = {(r.team, other): m.mean for r in table.rows for other, m in r.meetings.items()}
        if not means or len(teams) < 3:
            return
        if len(teams) > _MOST_TEAMS_HEAD_TO_HEAD:
            text = "The head-to-head table is too wide to print: `hushroom report` shows it."
            yield Line(f"\n{text}", "dim")
            return
        rows = (
            [place, team, *(number(means.get((team, other)), places=1) for other in teams)]
            for place, team in enumerate(teams, 1)
        )
        header = ["", "team", *map(str, range(1, len(teams) + 1))]
        yield Grid("Head to head: each row's mean in its games with each column", header, rows, [1])

    def _footnotes(self) -> Iterator[str]:
        yield from remarks.footnotes([row for table in self._tables for row in table.rows])
        listed = {row.team for table in self._tables for row in table.rows}
        entrants = [t.team for t in self._teams if t.role == "entrant" and not t.exclusion]
        if self.complete and (idle := [team for team in entrants if team not in listed]):
            yield (
                f"No game counts for {one_line(', '.join(idle))}. A team needs a division to play "
                "in, and a game with a yardstick counts only for the yardstick."
            )
        if by_hand := [team.team for team in self._teams if team.bot == EXTERNAL]:
            yield f"Launched by hand, and not isolated: {', '.join(by_hand)}."
        games = counted(self._game_count, "game") + " so far (unfinished)" * (not self.complete)
        yield f"{games}. Isolation: {self.isolation}. Clock: {self.clock}."


class ResultsFile(Standings):
    def __init__(self, path: Path, csv: Path | None = None) -> None:
        self.path, self._written = path.absolute(), [each for each in (path, csv) if each]
        with reader.open_results(path) as results:
            super().__init__(results)

    def games(self) -> Iterator[dict[str, Any]]:
        """A row for each team in each game, as `export --games` gives them."""
        with reader.open_results(self.path) as results:
            yield from map(dict, game_rows(results))


def open_results(file: str | PathLike[str]) -> ResultsFile:
    """The standings of a results file, even while its competition runs."""
    return ResultsFile(Path(file))


def exclusions(teams: Iterable[Team]) -> Blocks:
    for team in (team for team in teams if team.exclusion):
        yield Line(f"\nExcluded: {one_line(team.team)}. {team.exclusion}", "bold")
        for line in team.output.rstrip().split("\n")[-_OUTPUT_LINES:] if team.output else ():
            yield Line(f"  | {line[:300]}", "dim")
