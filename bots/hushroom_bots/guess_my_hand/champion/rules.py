"""The two rules for choosing a card to expose.

A rule gives every card a merit that depends on the whole hand, and the highest merit is exposed.
The sender applies it to its own hand. The reader applies it to every hand that partner might hold.
"""

from collections.abc import Callable

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers
from hushroom_bots.guess_my_hand.champion.tables import Table

Merits = Callable[[Hands], Numbers]
"""From dealt hands to a merit for each of their rows."""

HELD = 2**22
"""Outweighs any pattern's score, and leaves every sum exact in a float32."""
SURPRISE = 1.3
"""How strongly the lottery favours unlikely cards. From 1 to 1.6 it makes no difference."""
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio, the usual multiplier for hashing."""


class Patterns:
    """Early on, describe the hand: expose the card whose pattern fits the other cards best."""

    def __init__(self, table: Table, ranked: Cards, opponents_share: Numbers) -> None:
        # Charge the penalty for every card, and refund it for each card that is held.
        penalty = np.rint(table.penalty * opponents_share[ranked])
        scores = table.reward + penalty
        own = np.arange(len(ranked))
        scores[:, own, own] -= penalty.sum(axis=2)
        scores *= 64  # which makes room for the rank to break ties
        scores[:, own, own] += HELD + own
        self.scores = np.zeros((len(scores), 52, 52), np.float32)
        self.scores[:, ranked[:, None], ranked] = scores

    def for_rows(self, cards: Cards) -> Merits:
        scores = np.ascontiguousarray(self.scores[:, cards[:, None], cards])
        if len(scores) == 1:
            return lambda hands: scores[0] @ hands
        return lambda hands: (scores @ hands).max(axis=0)


class Lottery:
    """Later, partner has few hands left to tell apart, so let similar hands choose differently.

    The hand itself seeds the draw. Unlikely cards get more tickets, as they rule out more hands.
    """

    def __init__(self, beliefs: Numbers, exposed: Numbers, turn: int) -> None:
        self.tickets = beliefs**-SURPRISE * ~exposed
        self.turn = turn

    def for_rows(self, cards: Cards) -> Merits:
        keys = _scramble((cards + 52 * self.turn).astype(np.uint64))

        def merits(hands: Hands) -> Numbers:
            seeds = keys @ hands.astype(np.uint64)
            draws = (_scramble(seeds ^ keys[:, None]) >> 12) / 2**52 + 2**-53  # between 0 and 1
            # The first to finish in a race of exponential waits wins in proportion to its rate.
            speeds: Numbers = hands * self.tickets[cards, None] / -np.log(draws)
            return speeds

        return merits


Rule = Patterns | Lottery


def _scramble(values: Numbers) -> Numbers:
    for _ in range(2):
        values = values * SCRAMBLE
        values ^= values >> 32
    return values
