"""A results file's current games, read once, under the names that the pages show."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hushroom.report.names import Names
from hushroom.results.counting import left_out
from hushroom.results.queries import side_rows
from hushroom.results.reader import Results
from hushroom.results.standings import DivisionTable, in_order, standings
from hushroom.results.statistics import Estimate, Sample, estimate

_COLUMNS = ("game", "deal", "side", "counted", "benched", "decisions", "total_us", "slowest_us")
_SIDE = np.dtype([(name, np.float64) for name in ("score", *_COLUMNS)])

Sides = NDArray[Any]
"""Rows of the results file's table `sides`, by column name. A score that is left out is NaN."""


class Facts:
    def __init__(self, results: Results, names: Names) -> None:
        self.results, self.names = results, names
        self.seed, self.game_count = results.seed, results.game_count()
        self.tables = [self._renamed(table) for table in standings(results)]
        self._sides = self._read_sides()

    @property
    def teams(self) -> list[str]:
        """Those with a standing, in the order of the first division that holds them."""
        return list(dict.fromkeys(row.team for table in self.tables for row in table.rows))

    def played(self, team: str, division: str | None = None) -> Sides:
        """The team's part in every game that it had a seat in."""
        found = self._sides.get(team, {})
        parts = [sides for name, sides in found.items() if division in (None, name)]
        return np.concatenate(parts) if parts else np.empty(0, _SIDE)

    def scored(self, team: str, division: str | None = None) -> Sides:
        """Its part in the games that went into its mean."""
        sides = self.played(team, division)
        scored: Sides = sides[(sides["counted"] == 1) & ~np.isnan(sides["score"])]
        return scored

    def moves(self, game: int) -> tuple[int, Iterable[list[Any]]]:
        record = self.results.stored_game(game).record
        return record.deal, record.steps()

    def estimate(self, totals: Any, counts: Any) -> Estimate:
        return estimate(Sample(totals, counts))

    def _read_sides(self) -> dict[str, dict[str, Sides]]:
        packed: dict[tuple[str, str], array[float]] = defaultdict(lambda: array("d"))
        unfair = set(left_out(self.results))
        for team, division, score, game, *rest in side_rows(self.results, ("score", *_COLUMNS)):
            unscored = score is None or (game, team) in unfair
            packed[team, division].extend((math.nan if unscored else score, game, *rest))
        sides: dict[str, dict[str, Sides]] = defaultdict(dict)
        for (team, division), numbers in packed.items():
            sides[self.names.team(team)][division] = np.frombuffer(numbers, _SIDE)
        return dict(sides)

    def _renamed(self, table: DivisionTable) -> DivisionTable:
        """Ties are sorted again, or their order would give away the real names."""
        shown = self.names.team
        rows = in_order(
            [replace(row, team=shown(row.team)) for row in table.rows], self.results.game
        )
        place = {row.team: index for index, row in enumerate(rows)}.__getitem__
        for row in rows:
            row.behind = sorted(map(shown, row.behind), key=place)
            row.tied_with = sorted(map(shown, row.tied_with), key=place)
            row.meetings = {shown(other): meeting for other, meeting in row.meetings.items()}
            row.clashes = sorted(each._replace(other=shown(each.other)) for each in row.clashes)
        division = table.division._replace(quarantined=[*map(shown, table.division.quarantined)])
        return DivisionTable(division, rows)
