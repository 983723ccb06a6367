"""What the terminal and the report both say about the standings."""

from collections.abc import Iterator, Sequence

from hushroom.results.standings import Standing
from hushroom.results.statistics import ENOUGH_DEALS
from hushroom.text import counted, number

RULE = (
    "You are behind the teams with a better rank, and level with those that share yours (=): "
    "a new rank starts only where the games show a gap."
)


def written_rank(row: Standing) -> str:
    return "" if row.rank is None else f"{'=' * bool(row.tied_with)}{row.rank}"


def warnings(rows: Sequence[Standing]) -> Iterator[str]:
    """What whoever grades by this one table should act on."""
    tables = max((row.tables_needed or 0 for row in rows), default=0)
    with_tables = f" with --tables {tables}" if tables else ""
    ties = {
        written_rank(row): row.games_needed for row in rows if row.games_needed and not row.unsure
    }
    if ties:
        yield (
            f"Too few games to rank the teams at {' and '.join(ties)}. "
            f"It would take about --games {max(ties.values())}{with_tables}."
        )
    if unsure := {row.team: row.games_needed or 0 for row in rows if row.unsure}:
        yield (
            f"Too few games to be sure of the rank of {', '.join(unsure)}: a few bad games decide "
            f"it. It would take about --games {max(unsure.values())}{with_tables}."
        )
    yield from clashes(rows)


def clashes(rows: Sequence[Standing], team: str | None = None) -> Iterator[str]:
    """Each pair once, or just those of one team."""
    told = set()
    for row in rows:
        for other, mean, usual, games in row.clashes:
            if team in (None, row.team, other) and (other, row.team, mean) not in told:
                told.add((row.team, other, mean))
                yield (
                    f"{row.team} and {other} do far worse together than either does with others. "
                    f"In their {counted(games, 'game')} {row.team} averages {number(mean, 1)}, "
                    f"where {number(usual, 1)} is usual. Scores cannot tell which is to blame."
                )


def footnotes(rows: Sequence[Standing]) -> Iterator[str]:
    """What the marks in these rows mean. They may come from several tables."""
    if any(row.tied_with for row in rows):
        yield RULE
    if any(row.games_needed for row in rows):
        yield "To add games, run the same command with a higher --games."
    if any(row.rough for row in rows):
        yield (
            f"* This interval may be too narrow: it rests on fewer than {ENOUGH_DEALS} deals, or "
            "on too few to rule out a rare disaster."
        )
    if any(row.sampled for row in rows):
        yield (
            'The tables were drawn, so "ranked on" is what a team would score in average company. '
            "More deals do not make up for few tables, so raise --tables along with --games."
        )
    if any(row.is_adjusted and not row.sampled for row in rows):
        yield (
            '"Ranked on" is the mean with one room-mate forgiven, if the two did far worse '
            "together than usual. During a run it also leaves out deals that are partly played."
        )
    if any(row.quarantined for row in rows):
        yield (
            "A quarantined team kept hanging, crashing or passing its limits. It ranks last in "
            "that division, where its remaining games were scored as a dead seat's."
        )
    if any(row.left_out for row in rows):
        yield (
            "Games with a quarantined team, or with one that abandoned a game on the same deal, "
            "are left out for everybody else alike."
        )
