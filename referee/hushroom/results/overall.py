"""One rank for each team, across the ranked divisions."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from hushroom.results.reader import Results, StoredDivision
from hushroom.results.standings import DivisionTable

RULE = (
    "Teams are ordered by the weighted mean of their ranks, and a team that skips a division is "
    "ranked there just behind all who played it."
)


class Placing(NamedTuple):
    team: str
    rank: int
    mean_rank: float
    ranks: dict[str, int]
    """By division, as they went into the mean."""
    skipped: list[str]


class Overall(NamedTuple):
    divisions: list[StoredDivision]
    """Those that count: they rank somebody, and their weight is not 0."""
    weights: dict[str, float]
    rows: list[Placing]
    """Best first. There are none if no division counts."""

    @property
    def adds_nothing(self) -> bool:
        """Whether its table would only repeat that of one division."""
        return all([*row.ranks.values()] == [row.rank] and not row.skipped for row in self.rows)

    def marks(self) -> dict[str, str]:
        """Each team's rank, with = if it is shared."""
        sharing = Counter(row.rank for row in self.rows)
        return {row.team: f"{'=' * (sharing[row.rank] > 1)}{row.rank}" for row in self.rows}

    def to_rows(self) -> list[dict[str, Any]]:
        return [row._asdict() for row in self.rows]


def overall(
    results: Results, tables: Iterable[DivisionTable], shown: Callable[[str], str] = str
) -> Overall:
    """`shown` gives the name that a team has in the tables."""
    teams = [shown(t.team) for t in results.teams() if t.role == "entrant" and not t.exclusion]
    return rank_overall(teams, tables, results.meta("weights", {}))


def rank_overall(
    teams: Collection[str], tables: Iterable[DivisionTable], weights: Mapping[str, float]
) -> Overall:
    divisions, played = [], {}
    for table in tables:
        ranks = {row.team: row.rank for row in table.rows if row.rank and row.team in teams}
        if table.division.ranked and ranks and weights.get(table.division.name, 1):
            divisions.append(table.division)
            played[table.division.name] = ranks
    if not divisions:
        return Overall([], {}, [])
    used = {name: weights.get(name, 1.0) for name in played}
    # Exact, and as the user wrote them, so that 0.1 + 0.2 ties with 0.3.
    exact = {name: Fraction(str(weight)) for name, weight in used.items()}
    places = {t: {name: of.get(t, len(of) + 1) for name, of in played.items()} for t in teams}
    means = {
        team: sum(exact[name] * rank for name, rank in own.items()) / Fraction(sum(exact.values()))
        for team, own in places.items()
    }
    first_with: dict[Fraction, int] = {}
    rows = []
    for place, team in enumerate(sorted(teams, key=lambda team: (means[team], team)), 1):
        rank = first_with.setdefault(means[team], place)
        skipped = [name for name, ranks in played.items() if team not in ranks]
        rows.append(Placing(team, rank, float(means[team]), places[team], skipped))
    return Overall(divisions, used, rows)
