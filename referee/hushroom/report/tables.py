"""Standings and heat maps, laid out so that they need no script."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hushroom.games.presentation import is_thin
from hushroom.report.facts import Facts
from hushroom.results.pairs import Meeting
from hushroom.results.reader import StoredDivision
from hushroom.results.standings import DivisionTable, Standing

SHADES = 6
_RATIO_FOR_LOGS = 20


class Scale(NamedTuple):
    low: float
    high: float
    log: bool

    @classmethod
    def over(
        cls, means: Sequence[float], lower_is_better: bool, bounds: Sequence[float] = ()
    ) -> "Scale":
        """Logarithmic where one huge mean would squeeze the better ones together."""
        least, most = min(means, default=0), max(means, default=0)
        log = lower_is_better and least > 0 and most / least > _RATIO_FOR_LOGS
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
    shade: int | None
    """None if it rests on too few games."""


class HeatMap(NamedTuple):
    teams: list[str]
    columns: list[str]
    """A yardstick has none, since its games count for nobody else."""
    cells: dict[tuple[str, str], Cell]
    ends: tuple[float, float] | None
    """The worst and the best mean that is shaded."""


class Board(NamedTuple):
    """All that the front page shows of one division."""

    division: StoredDivision
    rows: list[Standing]
    scale: Scale
    heat: HeatMap | None


def boards(facts: Facts) -> list[Board]:
    return [
        Board(*table, _scale(facts, table.rows), _heat_map(facts, table)) for table in facts.tables
    ]


def _scale(facts: Facts, rows: Sequence[Standing]) -> Scale:
    means = [mean for row in rows for mean in (row.mean, row.ranked_on) if mean is not None]
    ends = [end for row in rows for end in (row.low, row.high) if end is not None]
    return Scale.over(means, facts.results.game.lower_is_better, ends)


def _heat_map(facts: Facts, table: DivisionTable) -> HeatMap | None:
    teams = [row.team for row in table.rows]
    columns = [row.team for row in table.rows if not row.yardstick]
    cells = {
        (row.team, other): Cell(row.meetings[other], None)
        for row in table.rows
        for other in columns
        if other in row.meetings
    }
    means = {
        pair: meeting.mean
        for pair, (meeting, _) in cells.items()
        if meeting.mean is not None and not is_thin(meeting.games, meeting.left_out)
    }
    lower_is_better = facts.results.game.lower_is_better
    scale = Scale.over([*means.values()], lower_is_better)
    for pair, mean in means.items():
        merit = 1 - scale.share(mean) if lower_is_better else scale.share(mean)
        cells[pair] = cells[pair]._replace(shade=min(int(merit * SHADES), SHADES - 1))
    ends = (scale.high, scale.low) if lower_is_better else (scale.low, scale.high)
    return HeatMap(teams, columns, cells, ends if means else None) if cells else None
