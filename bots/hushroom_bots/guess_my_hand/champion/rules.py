"""The two rules for choosing a card to expose.

A rule gives every card a merit that depends on the whole hand, and the highest merit is exposed.
The sender applies it to its own hand. The reader applies it to every hand that partner might hold.
"""

from collections.abc import Callable

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers

Merits = Callable[[Hands], Numbers]
"""From dealt hands to a merit for each of their rows."""

HELD = 2**22
"""Outweighs any pattern's score, and leaves every sum exact in a float32."""
SURPRISE = 1.6
"""How strongly the lottery favours unlikely cards. From 1.3 to 2 it makes no difference."""
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio, the usual multiplier for hashing."""


class Patterns:
    """Early on, describe the hand: expose the card whose pattern fits the other cards best."""

    def __init__(self, scores: Numbers, unexposed: Cards) -> None:
        self.scores = np.zeros((len(scores), 52, 52), np.float32)
        self.scores[:, unexposed[:, None], unexposed] = scores
        self.playable = np.isin(np.arange(52), unexposed)

    def for_rows(self, cards: Cards) -> Merits:
        # Times 64 makes room for the card's number to break ties.
        scores = 64 * self.scores[:, cards[:, None], cards]
        scores += np.diag(self.playable[cards] * (HELD + cards))
        return lambda hands: (scores @ hands).max(axis=0)

    def margins(self, exposed: int, cards: Cards) -> Numbers:
        """[rival, card]: what holding the card adds to the exposed card's lead over the rival."""
        (scores,) = self.scores
        margins: Numbers = (scores[exposed] - scores) * self.playable[:, None]
        return margins[cards[:, None], cards]


class Lottery:
    """Later, partner has few hands left to tell apart, so let similar hands choose differently.

    The hand itself seeds the draw. Unlikely cards get more tickets, as they rule out more hands.
    """

    def __init__(self, beliefs: Numbers, unexposed: Cards, turn: int) -> None:
        self.tickets = beliefs**-SURPRISE * np.isin(np.arange(52), unexposed)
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
