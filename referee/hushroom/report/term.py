"""A term: each team's progress through several competitions, one a week."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from hushroom.errors import InputError
from hushroom.games.presentation import Chart, Point
from hushroom.report.names import Names
from hushroom.report.tables import Scale
from hushroom.results.reader import Team, open_results
from hushroom.results.standings import DivisionTable, Standing, standings
from hushroom.text import one_line


class Week(NamedTuple):
    label: str
    game: str
    commitment: str
    complete: bool
    settings: dict[str, Any]
    teams: list[Team]
    tables: list[DivisionTable]


class Step(NamedTuple):
    """One team, in one division of one week."""

    row: Standing | None
    changed: bool
    """Its code is not what it last handed in."""
    excluded: bool


class Progress(NamedTuple):
    """One division through the term."""

    title: str
    weeks: list[str]
    steps: dict[str, list[Step]]
    """By the name that the pages show, in the order of the latest standings."""
    yardsticks: list[str]

    def chart(self, lower_is_better: bool, team: str | None = None) -> Chart:
        """Of all teams, or of one and the yardsticks."""
        points = [
            Point(name, week, row.mean, marked=changed, interval=_interval(row))
            for name, steps in self.steps.items()
            if team in (None, name) or name in self.yardsticks
            for week, (row, changed, _) in enumerate(steps)
            if row and row.mean is not None
        ]
        note = "Means, with 95% intervals"
        note += " for the team that you pick out." if team is None else "."
        note += " Dashed lines are yardsticks." * bool(self.yardsticks)
        ends = [end for point in points for end in point.interval or ()]
        log = Scale.over([p.y for p in points], lower_is_better).log and min(ends, default=1) > 0
        more: dict[str, Any] = {"x_names": self.weeks, "dashed": self.yardsticks, "log": log}
        return Chart(
            "lines", self.title, note, "Week", "Mean", points, mark_label="new code", **more
        )


def in_order_of_weeks(files: Sequence[Path]) -> list[Path]:
    """As given, unless they differ in just one number: a shell puts week10 before week2."""
    parts = [re.split(r"([0-9]+)", str(file)) for file in files]
    if len({len(each) for each in parts}) == 1:
        differing = [at for at, same in enumerate(zip(*parts, strict=True)) if len({*same}) > 1]
        if len(differing) == 1 and differing[0] % 2:
            numbers = [int(each[differing[0]]) for each in parts]
            return [file for _, file in sorted(zip(numbers, files, strict=True))]
    return [*files]


def read_weeks(files: Sequence[Path]) -> list[Week]:
    weeks = [*map(_read_week, files, _labels(files))]
    for (first, one), (second, other) in combinations(zip(files, weeks, strict=True), 2):
        if first.samefile(second):
            raise InputError(f"{second} is given twice. Give each week's file once.")
        if one.game != other.game:
            raise InputError(
                f"{first} is of {one.game}, but {second} is of {other.game}. "
                "Write a report for each game."
            )
    return weeks


def cautions(weeks: Sequence[Week]) -> Iterator[str]:
    """What makes one week hard to compare with the next."""
    first_with: dict[str, str] = {}
    for week in weeks:
        if (first := first_with.setdefault(week.commitment, week.label)) != week.label:
            yield f"{week.label} has the same deals as {first}, so a bot could have known them."
        if not week.complete:
            yield f"{week.label} is unfinished."
    for before, week in pairwise(weeks):
        shared = (before.settings.keys() & week.settings.keys()) - {"games"}
        if names := sorted(key for key in shared if before.settings[key] != week.settings[key]):
            yield f"{week.label} has other settings than {before.label}: {', '.join(names)}."


def progress(weeks: Sequence[Week], names: Names) -> list[Progress]:
    """Of each division that was played more than once."""
    played = [table.division for week in reversed(weeks) for table in week.tables]
    titles = {division.name: division.title for division in played}
    times = Counter(division.name for division in played)
    return [_progress(weeks, names, name, titles[name]) for name in titles if times[name] > 1]


def _progress(weeks: Sequence[Week], names: Names, division: str, title: str) -> Progress:
    rows = [
        {row.team: row for each, own in week.tables if each.name == division for row in own}
        for week in weeks
    ]
    latest = {team: (-at, row) for at, week in enumerate(rows) for team, row in week.items()}

    def place(team: str) -> tuple[int, bool, int, str]:
        """Ties go by the shown name, or their order would give away the real one."""
        age, row = latest[team]
        return age, row.rank is None, row.rank or 0, names.team(team)

    steps = {names.team(team): [*_steps(weeks, rows, team)] for team in sorted(latest, key=place)}
    yardsticks = [names.team(team) for team, (_, row) in latest.items() if row.yardstick]
    return Progress(title, [week.label for week in weeks], steps, yardsticks)


def _steps(weeks: Sequence[Week], rows: Sequence[dict[str, Standing]], name: str) -> Iterator[Step]:
    last = None
    for week, own in zip(weeks, rows, strict=True):
        team = next((team for team in week.teams if team.team == name), Team(name))
        changed = None not in (last, team.bot) and team.bot != last
        yield Step(own.get(name), changed, bool(team.exclusion))
        last = team.bot or last


def _interval(row: Standing) -> tuple[float, float] | None:
    return None if row.low is None or row.high is None else (row.low, row.high)


def _read_week(file: Path, label: str) -> Week:
    with open_results(file) as results:
        facts = map(results.meta, ("commitment", "complete", "settings"))
        commitment, complete, settings = facts
        teams, tables = results.teams(), standings(results)
        return Week(label, results.game.title, commitment, bool(complete), settings, teams, tables)


def _labels(files: Sequence[Path]) -> list[str]:
    """The files' names, or their folders' if each week has one."""
    for labels in ([file.stem for file in files], [file.absolute().parent.name for file in files]):
        if len({*labels}) == len(files):
            return [*map(one_line, labels)]
    return [f"week {number}" for number in range(1, len(files) + 1)]
