"""Standings as people read them."""

from collections import Counter
from collections.abc import Iterable

from hushroom.cli.terminal import print_table, say
from hushroom.results import standings as tables
from hushroom.results.reader import Results, Team
from hushroom.results.standings import DivisionTable, Meeting, Standing
from hushroom.text import counted, one_line
from hushroom_protocol import FAULT_KINDS

_MOST_TEAMS_HEAD_TO_HEAD = 16
_OUTPUT_LINES = 8


def print_standings(results: Results, *, head_to_head: bool = True) -> None:
    divisions = tables.standings(results)
    meetings = tables.head_to_head(results) if head_to_head else []
    for table in divisions:
        _print_division(results, table)
        _print_meetings(table, [each for each in meetings if each.division == table.division.name])
    if faults := tables.fault_counts(results):
        rows = ([team, *(kinds[k] for k in FAULT_KINDS)] for team, kinds in sorted(faults.items()))
        print_table("Faults", ["team", *FAULT_KINDS], rows)
    print_exclusions(tables.excluded(results))
    say("")
    for line in _footnotes(results, divisions):
        say(line, "dim")


def print_exclusions(teams: Iterable[Team]) -> None:
    for team in teams:
        say(f"\nExcluded: {one_line(team.team)}. {team.exclusion}", "bold")
        for line in team.output.rstrip().split("\n")[-_OUTPUT_LINES:] if team.output else ():
            say(f"  | {line[:300]}", "dim")


def _print_division(results: Results, table: DivisionTable) -> None:
    outcomes = results.game.counted_outcomes
    sharing = Counter(row.rank for row in table.rows)
    rows = [
        [
            "" if row.rank is None else f"{'=' * (sharing[row.rank] > 1)}{row.rank}",
            row.team + " (quarantined)" * row.quarantined,
            _number(row.mean),
            _interval(row),
            f"{row.games:,}",
            *(f"{row.outcomes[outcome]:,}" for outcome in outcomes),
            f"{row.faults:,}",
        ]
        for row in table.rows
    ]
    direction = "lower" if results.game.lower_is_better else "higher"
    unranked = "" if table.division.ranked else ", unranked"
    title = f"{table.division.title} ({direction} is better{unranked})"
    header = ["rank", "team", "mean", "95% interval", "games", *outcomes, "faults"]
    print_table(title, header, rows, left=[1])


def _print_meetings(table: DivisionTable, meetings: list[Meeting]) -> None:
    teams = [row.team for row in table.rows]
    if not meetings or len(teams) < 3:
        return
    if len(teams) > _MOST_TEAMS_HEAD_TO_HEAD:
        say("\nThe head-to-head table is too wide to print: `hushroom report` shows it.", "dim")
        return
    means = {(each.team, each.other): each.mean for each in meetings}
    rows = (
        [number, team, *(_number(means.get((team, other)), places=1) for other in teams)]
        for number, team in enumerate(teams, 1)
    )
    header = ["", "team", *map(str, range(1, len(teams) + 1))]
    print_table(
        "Head to head: each row's mean in its games with each column", header, rows, left=[1]
    )


def _footnotes(results: Results, divisions: list[DivisionTable]) -> Iterable[str]:
    rows = [(table.division.name, row) for table in divisions for row in table.rows]
    places = Counter((division, row.rank) for division, row in rows if row.rank)
    if any(count > 1 for count in places.values()):
        yield "= marks a tie: the games cannot separate these teams. More games may."
    if any(row.quarantined for _, row in rows):
        yield (
            "A quarantined team kept hanging, crashing or passing its limits. It was not launched "
            "for the rest of that division, and its games were scored as a dead seat's."
        )
    if by_hand := [team.team for team in results.teams() if team.bot == "external"]:
        yield f"Launched by hand, and not isolated: {', '.join(by_hand)}."
    games = counted(results.game_count(), "game")
    so_far = "" if results.meta("complete") else " so far (unfinished)"
    yield f"{games}{so_far}. Isolation: {results.isolation()}. Clock: {results.clock()}."


def _interval(row: Standing) -> str:
    return "-" if row.low is None else f"{_number(row.low)} to {_number(row.high)}"


def _number(value: float | None, places: int = 2) -> str:
    if value is None:
        return "-"
    return f"{value:,.{0 if abs(value) >= 1000 else places}f}"
