"""Where the lines go in a table of teams. Those between two lines are level, and share a rank."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, pairwise
from math import comb, inf
from statistics import NormalDist
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from hushroom.results.statistics import (
    ALPHA,
    ENOUGH_DEALS,
    Numbers,
    Sample,
    differences,
    far_worse,
    is_positive,
    special,
    strength,
)

# Neither test can spend all of its share. `scripts/standings.py` measures their sum.
_LEVEL_OF_GAPS, _LEVEL_OF_DISASTERS = 0.04, 0.02
_POWER = 0.8


class Record(NamedTuple):
    """What a team is ranked on."""

    costs: Sample
    """Its scores, turned so that lower is better."""
    disasters: Numbers
    """On each deal, its games with one of the game's `failed_outcomes`."""


class Group(NamedTuple):
    teams: list[str]
    deals_needed: int | None = None
    """If the deals are too few to rank these teams, about how many would draw a line among them."""
    unsure: Mapping[str, int] = MappingProxyType({})
    """Those that a few bad games have put below the line, and the deals that would settle it."""


def groups(records: Mapping[str, Record]) -> list[Group]:
    """Best first."""
    if not records:
        return []
    teams = sorted(records, key=lambda team: _place(records[team]))
    table = _Table([records[team] for team in teams])
    return [
        Group(
            teams[start:end],
            table.deals_to_split(start, end),
            {teams[t]: n for t in range(start, end) if (n := table.deals_to_place(t, start))},
        )
        for start, end in pairwise([0, *table.lines, len(teams)])
    ]


def _place(record: Record) -> tuple[float, bytes]:
    """Equal means are ordered by their scores, so that names decide nothing."""
    return record.costs.mean, np.stack([*record.costs, record.disasters]).tobytes()


class _Table:
    """Teams in the order of their means. Line n lies above team n, counting from 0."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._costs = [record.costs for record in records]
        self._means = [costs.mean for costs in self._costs]
        shared = np.all([costs.counts > 0 for costs in self._costs], axis=0)
        self._disasters = np.array([record.disasters[shared] for record in records])
        # A line needs all its pairs to pass, so the level is split among lines and not pairs.
        self._level = _LEVEL_OF_GAPS / 2 / max(1, len(records) - 1)
        self._is_behind = cache(lambda *pair: is_positive(self._gaps(*pair), self._level))
        self._below_disasters = {*self._disaster_lines(0, len(records))}
        self.lines = sorted({*filter(self._is_gap, range(1, len(records))), *self._below_disasters})

    def deals_to_split(self, start: int, end: int) -> int | None:
        """For the teams between two lines, unless many deals show no sign that they differ."""
        deals = min(costs.deals for costs in self._costs[start:end])
        if end - start < 2:
            return None
        if not self._look_unlike(start, end):
            return ENOUGH_DEALS if deals < ENOUGH_DEALS else None
        clearest = max(strength(self._gaps(team, team - 1)) for team in range(start + 1, end))
        return self._deals_to_show(clearest, deals)

    def deals_to_place(self, team: int, line: int) -> int | None:
        """If a team above its line has not been shown to be better."""
        doubts = [
            strength(self._gaps(team, other))
            for other in range(line)
            if not self._is_behind(team, other) and not self._is_sounder(other, team)
        ]
        return self._deals_to_show(min(doubts), self._costs[team].deals) if doubts else None

    def _is_gap(self, line: int) -> bool:
        """Each team below it must be shown to be behind each team above.

        Only the neighbours need be where means are far apart, or one erratic team would tie all.
        """
        return self._is_behind(line, line - 1) and all(
            far_worse(self._means[worse], self._means[better]) or self._is_behind(worse, better)
            for worse in range(line, len(self._means))
            for better in range(line)
        )

    def _disaster_lines(self, start: int, end: int) -> Iterator[int]:
        """Five crashes in 20 games prove little against one team, and much against a whole class.

        If the teams are alike, a disaster is as likely to befall one as another.
        """
        teams, own = end - start, self._disasters[start:end]
        struck = np.count_nonzero(own > own.min(axis=0), axis=1)
        chances = []
        for line in range(start + 1, end):
            below, theirs = end - line, int(struck[line - start :].sum())
            if theirs and far_worse(self._means[line], self._means[line - 1]):
                chance = float(special().bdtrc(theirs - 1, int(struck.sum()), below / teams))
                # Any teams might have come last. One team alone gets half of the level.
                share = teams / (teams - 1) / (below * (below + 1)) / comb(teams, below)
                chances.append((chance / share, line))
        chance, line = min(chances, default=(inf, 0))
        if chance <= _LEVEL_OF_DISASTERS * teams / len(self._means):
            yield from (line, *self._disaster_lines(start, line), *self._disaster_lines(line, end))

    def _is_sounder(self, better: int, worse: int) -> bool:
        parted = any(better < line <= worse for line in self._below_disasters)
        return parted and not self._disasters[better].any()

    def _look_unlike(self, start: int, end: int) -> bool:
        far = far_worse(self._means[end - 1], self._means[start])
        return bool(far) or is_positive(
            self._gaps(end - 1, start), ALPHA / 2 / comb(end - start, 2)
        )

    def _deals_to_show(self, found: float, deals: int) -> int:
        """A difference of this strength, supposing that the means stay as they are."""
        wanted = NormalDist().inv_cdf(1 - self._level) + NormalDist().inv_cdf(_POWER)
        needed = max(ENOUGH_DEALS, deals * max(2, (wanted / found) ** 2 if found > 0 else 0))
        round_numbers: Iterator[int] = (step * 10**power for power in count() for step in (1, 2, 5))
        return next(number for number in round_numbers if number >= needed)

    def _gaps(self, worse: int, better: int) -> Numbers:
        return differences(self._costs[worse], self._costs[better])
