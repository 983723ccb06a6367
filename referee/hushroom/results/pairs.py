"""How each team did in the company of each other, and the pairs that did far worse than that."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import fsum
from statistics import median_low
from typing import NamedTuple

import numpy as np

from hushroom.results.counting import Flags, Rows, Sides
from hushroom.results.statistics import ALPHA, Numbers, far_worse

_COMPANY_TO_FORGIVE = 3  # of two room-mates, who is to say which is the usual one?

Pair = tuple[int, int]
"""A team, and the other team that it played with."""


class Meeting(NamedTuple):
    mean: float | None
    """The team's score in the games that it shared with the other, and that count."""
    games: int
    failed: int
    """Of those games, the ones with one of the game's `failed_outcomes`."""
    left_out: int


class Clash(NamedTuple):
    """A team did far worse with another than either usually does, and not by luck."""

    other: str
    mean: float
    usual: float
    games: int


class Pairs:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        own, other = sides.together()
        own, other = own[sides.entered[own]], other[sides.entered[own]]
        keys = sides.team[own].astype(np.intp) * len(sides.teams) + sides.team[other]
        order = np.argsort(keys, kind="stable")
        found, starts = np.unique(keys[order], return_index=True)
        self._rows: dict[Pair, Rows] = {
            divmod(int(key), len(sides.teams)): rows
            for key, rows in zip(found, np.split(own[order], starts)[1:], strict=True)
        }

    def meetings(self) -> Iterator[tuple[Pair, Meeting]]:
        sides = self._sides
        for pair, played in self._rows.items():
            rows = played[sides.counted[played]]
            mean = fsum(sides.score[rows]) / len(rows) if len(rows) else None
            failed = int(sides.failed[rows].sum())
            yield pair, Meeting(mean, len(rows), failed, len(played) - len(rows))

    def among(self, teams: Collection[int], chosen: Flags) -> dict[Pair, Rows]:
        return {
            pair: rows
            for pair, played in self._rows.items()
            if pair[0] in teams and pair[1] in teams and len(rows := played[chosen[played]])
        }


class Outliers:
    """The pairs whose mean is far worse than is usual for either of the two."""

    def __init__(self, sides: Sides, rows: dict[Pair, Rows], sign: int) -> None:
        self._sides, self._rows, self._sign = sides, rows, sign
        self._costs = sign * sides.score
        self._means = {pair: fsum(self._costs[own]) / len(own) for pair, own in rows.items()}
        self._of_team: dict[int, list[Pair]] = defaultdict(list)
        self._with_team: dict[int, list[Pair]] = defaultdict(list)
        for pair in rows:
            self._of_team[pair[0]].append(pair)
            self._with_team[pair[1]].append(pair)
        own, given = (
            {team: median_low(map(self._means.__getitem__, pairs)) for team, pairs in each.items()}
            for each in (self._of_team, self._with_team)
        )
        self._usual = {pair: max(own[pair[0]], given[pair[1]]) for pair in rows}
        self._far = [pair for pair in rows if far_worse(self._means[pair], self._usual[pair])]

    def forgiven(self) -> tuple[Numbers, Flags]:
        """Costs and disasters, with each team's worst such pair put at the usual score.

        It asks for no proof, since one stalled game at the cap is enough to sink a mean.
        """
        costs, failed = self._costs.copy(), self._sides.failed.copy()
        worst = {pair[0]: pair for pair in sorted(self._far, key=self._harm)}
        for team, pair in worst.items():
            if len(self._of_team[team]) >= _COMPANY_TO_FORGIVE:
                costs[self._rows[pair]], failed[self._rows[pair]] = self._usual[pair], False
        return costs, failed

    def clashes(self) -> Iterator[tuple[int, Clash]]:
        for pair in filter(self._is_beyond_luck, self._far):
            scores = self._sign * self._means[pair], self._sign * self._usual[pair]
            yield pair[0], Clash(self._sides.teams[pair[1]], *scores, len(self._rows[pair]))

    def _harm(self, pair: Pair) -> tuple[float, bytes]:
        """Equal harms are ordered by their games, so that names decide nothing."""
        rows = self._rows[pair]
        games = np.stack([self._sides.deal[rows], self._costs[rows], self._sides.failed[rows]])
        return (self._means[pair] - self._usual[pair]) * len(rows), games.tobytes()

    def _is_beyond_luck(self, pair: Pair) -> bool:
        """Fisher's exact test, of its bad games against those of the two teams' other pairs."""
        from scipy.stats import hypergeom  # it takes a second to load

        pairs = {*self._of_team[pair[0]], *self._with_team[pair[1]]}
        games = sum(len(self._rows[each]) for each in pairs)
        own, every = self._bad_games(pair), np.sum([*map(self._bad_games, pairs)], axis=0)
        chances = hypergeom.sf(np.subtract(own, 1), games, every, len(self._rows[pair]))
        return bool(np.min(chances) <= ALPHA / len(self._rows))

    def _bad_games(self, pair: Pair) -> tuple[int, int]:
        """Those far worse than its usual, and the disasters among them."""
        rows = self._rows[pair]
        bad = far_worse(self._costs[rows], self._usual[pair])
        return int(bad.sum()), int((bad & self._sides.failed[rows]).sum())
