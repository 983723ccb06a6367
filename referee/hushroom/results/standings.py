"""The tables that are computed from a results file's current games."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from hushroom.games import Game
from hushroom.results.reader import Results, StoredDivision, Team
from hushroom.results.statistics import Sample, estimate, ranks, separated


@dataclass
class Standing:
    team: str
    rank: int | None = None
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    games: int = 0
    """Those that went into the mean."""
    faults: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    tied_with: list[str] = field(default_factory=list)
    """The teams that the data cannot separate from this one."""
    quarantined: bool = False
    yardstick: bool = False


class DivisionTable(NamedTuple):
    division: StoredDivision
    rows: list[Standing]
    """Best first."""


class Meeting(NamedTuple):
    division: str
    team: str
    other: str
    mean: float | None
    """The team's score in the games that it shared with the other."""
    games: int


def standings(results: Results) -> list[DivisionTable]:
    roles = {team.team: team.role for team in results.teams()}
    tables = (_table(results, division, roles) for division in results.divisions())
    return [table for table in tables if table.rows]


def standing_rows(game: Game, tables: list[DivisionTable]) -> list[dict[str, Any]]:
    """One flat row for each team and division, as JSON and CSV give them."""
    return [
        {"division": division.name, "rank": row.rank, "team": row.team}
        | {key: getattr(row, key) for key in ("mean", "low", "high", "games", "faults")}
        | division.labels
        | {outcome: row.outcomes[outcome] for outcome in game.counted_outcomes}
        | {"quarantined": row.quarantined, "yardstick": row.yardstick, "tied_with": row.tied_with}
        for division, rows in tables
        for row in rows
    ]


def head_to_head(results: Results) -> list[Meeting]:
    query = """
        SELECT own.division, own.team, other.team, avg(own.score), count(own.score)
        FROM current_sides AS own
        JOIN sides AS other ON other.game = own.game AND other.side != own.side
        WHERE own.counted AND own.division IN (SELECT name FROM divisions WHERE ranked)
        GROUP BY 1, 2, 3
    """
    return [Meeting(*row) for row in results.connection.execute(query)]


def fault_counts(results: Results) -> dict[str, Counter[str]]:
    """By team, and then by kind."""
    query = """
        SELECT team, kind, count(*) FROM faults
        JOIN games ON games.id = game JOIN batches ON batches.id = batch
        WHERE current GROUP BY 1, 2
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for team, kind, count in results.connection.execute(query):
        counts[team][kind] = count
    return dict(counts)


def excluded(results: Results) -> list[Team]:
    return [team for team in results.teams() if team.exclusion]


def _table(results: Results, division: StoredDivision, roles: dict[str, str]) -> DivisionTable:
    rows: dict[str, Standing] = {}
    samples: dict[str, Sample] = {}
    (last_deal,) = results.connection.execute("SELECT max(deal) FROM games").fetchone()
    for team, deal, outcome, total, scored, played, faults, benched in _sums(
        results, division.name
    ):
        if team not in rows:
            rows[team] = Standing(team, quarantined=team in division.quarantined)
            rows[team].yardstick = roles.get(team) == "yardstick"
            samples[team] = Sample(np.zeros(last_deal), np.zeros(last_deal))
        row, sample = rows[team], samples[team]
        row.games += scored
        row.faults += faults
        row.quarantined |= bool(benched)
        row.outcomes[outcome] += played
        sample.totals[deal - 1] += total
        sample.counts[deal - 1] += scored
    for team, row in rows.items():
        row.mean, row.low, row.high = estimate(samples[team])
    sign = 1 if results.game.lower_is_better else -1
    ordered = sorted(rows.values(), key=lambda r: (r.mean is None, sign * (r.mean or 0), r.team))
    if division.ranked:
        _rank([row for row in ordered if row.mean is not None and not row.yardstick], samples)
    return DivisionTable(division, ordered)


def _sums(results: Results, division: str) -> Iterator[Any]:
    query = """
        SELECT team, deal, outcome, total(score), count(score), count(*), sum(faults), max(benched)
        FROM current_sides WHERE division = ? AND counted GROUP BY 1, 2, 3
    """
    return results.connection.execute(query, (division,))


def _rank(rows: list[Standing], samples: dict[str, Sample]) -> None:
    apart = separated([samples[row.team] for row in rows])
    for index, (row, rank) in enumerate(zip(rows, ranks(len(rows), apart), strict=True)):
        row.rank = rank
        row.tied_with = [
            r.team for i, r in enumerate(rows) if i != index and (index, i) not in apart
        ]
