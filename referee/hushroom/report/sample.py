"""Which games a report embeds. Its time and size stay bounded, however many were played."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hushroom.report.facts import Facts
from hushroom.results.queries import size_of

LABELS = ("Best", "Typical", "Worst")
_ORDER_OF_NEED = ("Typical", "Best", "Worst")
_MOVES_A_REPLAY = 6000
_FEWEST_STEPS = 100
_WORK_A_REPORT = 450_000  # in moves: see `_work`


class Pick(NamedTuple):
    division: str
    team: str
    label: str
    game: int
    score: float
    place: int
    """The team's row in its division's table."""


def picks(facts: Facts) -> Iterator[Pick]:
    """Each team's best, median and worst game in each division."""
    sign = 1 if facts.results.game.lower_is_better else -1
    for division, rows in facts.tables:
        for place, row in enumerate(rows):
            sides = facts.scored(row.team, division.name)
            launched = sides[sides["benched"] == 0]
            sides = launched if len(launched) else sides
            order = np.lexsort((sides["game"], sign * sides["score"]))
            for label, index in zip(LABELS, (0, len(order) // 2, -1), strict=True):
                if len(order):
                    game, score = sides[order[index]][["game", "score"]].item()
                    yield Pick(division.name, row.team, label, int(game), score, place)


def most_steps(seats: int) -> int:
    return max(_FEWEST_STEPS, _MOVES_A_REPLAY // seats)


def affordable(facts: Facts, wanted: Sequence[Pick], with_faults: Sequence[int]) -> Iterator[int]:
    """Games to embed, the most wanted first: one of each division, and then the cheapest."""
    work = {game: _work(facts, game) for game in {*(pick.game for pick in wanted), *with_faults}}
    by_need = sorted(wanted, key=lambda pick: (_ORDER_OF_NEED.index(pick.label), pick.place))
    showpieces = {pick.division: pick.game for pick in reversed(by_need)}
    others = [*(pick.game for pick in by_need), *with_faults]
    others.sort(key=lambda game: work[game] // _MOVES_A_REPLAY)
    left = _WORK_A_REPORT
    for game in dict.fromkeys([*sorted(showpieces.values(), key=work.__getitem__), *others]):
        if work[game] <= left:
            left -= work[game]
            yield game


def _work(facts: Facts, game: int) -> int:
    """Moves to embed, with an allowance for the page, the deal, and unpacking a long record."""
    seats, moves = size_of(facts.results, game)
    return int(min(moves, seats * most_steps(seats)) + 100 + seats**2 / 20 + moves / 200)
