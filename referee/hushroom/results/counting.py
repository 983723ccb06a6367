"""Which games count. Every team counts the same company on the same deals."""

from collections.abc import Iterator
from functools import cached_property
from math import nan

import numpy as np
from numpy.typing import NDArray

from hushroom.results.reader import Results, StoredDivision
from hushroom.results.statistics import Numbers

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]

_ROW = np.dtype(
    [
        *(
            (name, np.int32)
            for name in ("game", "deal", "team", "outcome", "faults", "batch", "side")
        ),
        *((name, np.bool_) for name in ("entered", "benched")),
        ("score", np.float64),
    ]
)


class Sides:
    """One division's current games, as arrays with an item for each team in each game.

    `entered` is the file's `counted`: it is false for a house player, and beside a yardstick.
    """

    def __init__(self, results: Results, division: StoredDivision) -> None:
        query = """
            SELECT game, deal, team, outcome, faults, batch, side, counted, benched, score
            FROM current_sides WHERE division = ?
        """
        teams: dict[str, int] = {}
        outcomes: dict[str, int] = {}
        rows = np.fromiter(
            (
                (game, deal, _number(team, teams), _number(outcome, outcomes), *rest, _nan(score))
                for game, deal, team, outcome, *rest, score in results.connection.execute(
                    query, (division.name,)
                )
            ),
            _ROW,
        )
        # Sums are then taken in one order, whatever the names and the order of storing.
        self.rows = rows = rows[np.lexsort((rows["score"], rows["deal"]))]
        self.teams, self.outcomes = [*teams], [*outcomes]
        self.team, self.score, self.entered = rows["team"], rows["score"], rows["entered"]
        deals, self.deal = np.unique(rows["deal"], return_inverse=True)
        self.deal_count = len(deals)
        self.game = np.unique(rows["game"], return_inverse=True)[1]
        self.quarantined: Flags = np.array(
            [team in division.quarantined for team in self.teams], bool
        ) | (self.of_teams(rows["benched"] & self.entered) > 0)
        self.failed: Flags = np.isin(
            rows["outcome"], [outcomes.get(name, -1) for name in results.game.failed_outcomes]
        )

    @cached_property
    def counted(self) -> Flags:
        """A game is left out beside a quarantined team, or one that abandoned a game on its deal.

        Otherwise the games that such a team happened to finish would stand for all of them.
        """
        unscored = np.isnan(self.score)
        scored = self.entered & ~unscored
        to_blame = scored & self._beside(unscored)
        spoilt = np.zeros((len(self.teams), self.deal_count), bool)
        spoilt[self.team[to_blame], self.deal[to_blame]] = True
        counted = scored & ~self._beside(spoilt[self.team, self.deal]) & ~self.beside_quarantined
        # A team that had no other company keeps what it has.
        kept: Flags = counted | (scored & (self.of_teams(counted) == 0)[self.team])
        return kept

    @cached_property
    def beside_quarantined(self) -> Flags:
        return self._beside(self.quarantined[self.team])

    def endings(self) -> Rows:
        """The outcome of each game that counts or has no score, and otherwise -1.

        Which team met another before its quarantine is an accident, so all are told the same.
        """
        unscored, outcomes = self.entered & np.isnan(self.score), self.rows["outcome"]
        found = np.where(self.counted | unscored, outcomes, -1)
        if (void := unscored & self.beside_quarantined).any():
            found[self.entered & ~self.counted & self.beside_quarantined] = outcomes[void][0]
        return found

    def in_whole_deals(self) -> Flags:
        """During a run: where the team has played all its games of that deal."""
        played = self.by_deal(self.entered)[self.team, self.deal]
        scheduled = self.entered & self._beside(self.entered)  # a yardstick has more games
        most = played[scheduled if scheduled.any() else self.entered].max(initial=0)
        whole: Flags = played >= most
        return whole

    def together(self) -> tuple[Rows, Rows]:
        """Each item beside each other item of its game."""
        order = np.argsort(self.game, kind="stable")
        own, other = [order[:0]], [order[:0]]
        for apart in range(1, int(np.bincount(self.game).max(initial=0))):
            same = self.game[order[:-apart]] == self.game[order[apart:]]
            first, second = order[:-apart][same], order[apart:][same]
            own += first, second
            other += second, first
        rows = np.concatenate(own)
        in_order = np.argsort(rows, kind="stable")
        return rows[in_order], np.concatenate(other)[in_order]

    def of_teams(self, chosen: Flags, values: NDArray[np.generic] | None = None) -> Numbers:
        """For each team, the sum of the chosen values, or how many are chosen."""
        sums: Numbers = self.by_deal(chosen, values).sum(axis=1)
        return sums

    def by_deal(self, chosen: Flags, values: NDArray[np.generic] | None = None) -> Numbers:
        """The same, with a column for each deal."""
        shape = len(self.teams), self.deal_count
        slots = np.ravel_multi_index((self.team[chosen], self.deal[chosen]), shape)
        weights = None if values is None else values[chosen].astype(np.float64)
        return np.bincount(slots, weights, shape[0] * shape[1]).astype(np.float64).reshape(shape)

    def _beside(self, chosen: Flags) -> Flags:
        """Where another team of the same game is chosen."""
        others: Flags = np.bincount(self.game, chosen)[self.game] > chosen
        return others


def left_out(results: Results) -> Iterator[tuple[int, str]]:
    """Each game, and team, whose score does not count because of its company."""
    for division in results.divisions():
        sides = Sides(results, division)
        rows = sides.rows[sides.entered & ~np.isnan(sides.score) & ~sides.counted]
        yield from ((game, sides.teams[team]) for game, team in rows[["game", "team"]].tolist())


def _number(name: str, known: dict[str, int]) -> int:
    return known.setdefault(name, len(known))


def _nan(score: float | None) -> float:
    return nan if score is None else score
