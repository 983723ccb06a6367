"""Standings and heat maps, laid out so that they need no script."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hushroom.report.facts import Facts
from hushroom.results.reader import StoredDivision
from hushroom.results.standings import DivisionTable, Meeting, Standing

SHADES = 6
_RATIO_FOR_LOGS = 20


class Scale(NamedTuple):
    low: float
    high: float
    log: bool

    @classmethod
    def over(cls, means: Sequence[float], bounds: Sequence[float] = ()) -> "Scale":
        """Logarithmic where one huge mean would squeeze the others together."""
        least, most = min(means, default=0), max(means, default=0)
        log = least > 0 and most / least > _RATIO_FOR_LOGS
        low = min([least, *bounds])
        return cls(max(low, least / 2) if log else low, max([most, *bounds]), log)

    def share(self, value: float) -> float:
        if self.low == self.high:
            return 0.5
        warp = math.log if self.log else float
        value = min(max(value, self.low), self.high)
        return (warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low))


class Cell(NamedTuple):
    meeting: Meeting
    shade: int


class HeatMap(NamedTuple):
    teams: list[str]
    cells: dict[tuple[str, str], Cell]
    worst: float
    best: float


class Board(NamedTuple):
    """All that the front page shows of one division."""

    division: StoredDivision
    rows: list[Standing]
    ranks: dict[str, str]
    scale: Scale
    heat: HeatMap | None


def boards(facts: Facts) -> list[Board]:
    return [
        Board(*table, _ranks(table.rows), _scale(table.rows), _heat_map(facts, table))
        for table in facts.tables
    ]


def _ranks(rows: Sequence[Standing]) -> dict[str, str]:
    sharing = Counter(row.rank for row in rows)
    return {row.team: f"{'=' * (sharing[row.rank] > 1)}{row.rank}" for row in rows if row.rank}


def _scale(rows: Sequence[Standing]) -> Scale:
    means = [row.mean for row in rows if row.mean is not None]
    return Scale.over(
        means, [end for row in rows for end in (row.low, row.high) if end is not None]
    )


def _heat_map(facts: Facts, table: DivisionTable) -> HeatMap | None:
    teams = [row.team for row in table.rows]
    means = {
        each: each.mean
        for each in facts.meetings
        if each.division == table.division.name and each.other in teams and each.mean is not None
    }
    if not means:
        return None
    scale, lower_is_better = Scale.over([*means.values()]), facts.results.game.lower_is_better
    cells = {}
    for meeting, mean in means.items():
        merit = 1 - scale.share(mean) if lower_is_better else scale.share(mean)
        cells[meeting.team, meeting.other] = Cell(meeting, min(int(merit * SHADES), SHADES - 1))
    worst, best = (scale.high, scale.low) if lower_is_better else (scale.low, scale.high)
    return HeatMap(teams, cells, worst, best)
