"""What each exposure means. It all follows from public facts, so every seat can work it out.

The codebook keeps rough odds on who holds each card, and ranks the unexposed cards by them. The
tables speak of ranks, so one table serves whatever was exposed before.
"""

from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Numbers
from hushroom_bots.guess_my_hand.champion.rules import Lottery, Patterns, Rule
from hushroom_bots.guess_my_hand.champion.tables import trained_tables

STEPS = 32
"""Log odds are kept in whole steps of 1/32, so that no rounding error can build up."""
DEALT_LOG_ODDS = round(STEPS * np.log(13 / 26))
"""At first, a card that the reader lacks is one of the sender's 13 or of the opponents' 26."""


def chance(log_odds: Numbers) -> Numbers:
    result: Numbers = 1 / (1 + np.exp(-log_odds / STEPS))
    return result


def ranking(own: Numbers, partners: Numbers, exposed: Numbers) -> Cards:
    """The deck from the sender's likeliest card to its least likely, and then the exposed cards.

    Cards that partner probably holds matter least, so they move towards the middle.
    """
    evidence = own - DEALT_LOG_ODDS - 0.5  # never 0, so partner's odds count on turn 1 as well
    keys = np.where(exposed, np.inf, -evidence * chance(-partners))
    return np.argsort(keys, axis=-1, kind="stable")


class Position(NamedTuple):
    """What the whole table knows between two exposures."""

    exposed: Numbers
    """[card]: True or False."""
    log_odds: Numbers
    """[seat, card]: that the seat holds the card, if its partner does not."""

    def ranked(self, seat: int) -> Cards:
        order = ranking(self.log_odds[seat], self.log_odds[seat - 2], self.exposed)
        return order[~self.exposed[order]]


class Codebook:
    """Follows a game as if all four seats were champions. Places count exposures from 0."""

    def __init__(self) -> None:
        self.history: list[int] = []
        self.positions = [Position(np.zeros(52, bool), np.full((4, 52), DEALT_LOG_ODDS))]
        self._rules: dict[int, Rule] = {}

    def record(self, card: int) -> None:
        place, before = len(self.history), self.positions[-1]
        after = Position(before.exposed.copy(), before.log_odds.copy())
        after.exposed[card] = True
        if place < len(trained_tables()):
            ranked = before.ranked(place % 4)
            rank = ranked.tolist().index(card)
            after.log_odds[place % 4, ranked] += trained_tables()[place].news[rank]
        self.history.append(card)
        self.positions.append(after)

    def rule(self, place: int) -> Rule:
        """How the exposure at this place is chosen."""
        if place not in self._rules:
            self._rules[place] = self._make_rule(place)
        return self._rules[place]

    def _make_rule(self, place: int) -> Rule:
        (turn, seat), position = divmod(place, 4), self.positions[place]
        if place >= len(trained_tables()):
            return Lottery(chance(position.log_odds[seat]), position.exposed, turn)
        opponents_share = chance(-position.log_odds[seat - 2])  # of the cards that the sender lacks
        return Patterns(trained_tables()[place], position.ranked(seat), opponents_share)
