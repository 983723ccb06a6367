"""What each exposure means. It all follows from public facts, so every seat can work it out.

The unexposed cards are ranked by how likely the sender is to hold them. A trained table gives each
rank one or more patterns, and a pattern marks every other rank as likely or unlikely. The sender
exposes the held card whose pattern fits the rest of its hand best.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers

TABLES_FILE = Path(__file__).with_name("tables.npz")
STEPS = 32
"""Log odds are kept in whole steps of 1/32, so that partners on different machines agree."""
DEALT_LOG_ODDS = round(STEPS * np.log(13 / 26))
"""At first, a card that the reader lacks is one of the sender's 13 or of the opponents' 26."""
HELD = 2**22
"""Outweighs any pattern's score, and leaves every sum exact in a float32."""


class Table(NamedTuple):
    """The trained meanings for one seat on one turn, indexed by rank."""

    reward: Numbers
    """[pattern, exposed, other]: what the pattern earns if the sender holds the other card."""
    penalty: Numbers
    """[pattern, exposed, other]: what it loses if an opponent does."""
    news: Numbers
    """[exposed, other]: how far the exposure moves the other card's log odds."""


@cache
def trained_tables() -> list[Table]:
    """One table for each of the game's first exposures, from scripts/guess_my_hand/train.py."""
    with np.load(TABLES_FILE) as stored:
        count = len(stored.files) // len(Table._fields)
        return [Table(*(stored[f"{name}{i}"] for name in Table._fields)) for i in range(count)]


def ranking(own: Numbers, partners: Numbers, exposed: Numbers) -> Cards:
    """The deck from the sender's likeliest card to its least likely, and then the exposed cards."""
    keys = np.where(exposed, np.inf, partners - 1024.0 * own)  # partner's odds only break ties
    return np.argsort(keys, axis=-1, kind="stable")


def opponents_share(partners: Numbers) -> Numbers:
    """The chance that a card which the sender lacks is an opponent's, and so can fool partner."""
    share: Numbers = 1 / (1 + np.exp(partners / STEPS))
    return share


class Patterns:
    """The rule for an early exposure: the card whose best pattern scores highest."""

    def __init__(self, table: Table, ranked: Cards, partners: Numbers) -> None:
        # Charge the penalty for every card, and refund it for each card that is held.
        penalty = np.rint(table.penalty * opponents_share(partners[ranked]))
        scores = table.reward + penalty
        own = np.arange(len(ranked))
        scores[:, own, own] -= penalty.sum(axis=2)
        scores *= 64  # which makes room for the rank to break ties
        scores[:, own, own] += HELD + own
        self.scores = np.zeros((len(scores), 52, 52), np.float32)
        self.scores[:, ranked[:, None], ranked] = scores

    def merits(self, cards: Cards, hands: Hands) -> Numbers:
        """For each of these dealt hands, a number for each card. The highest is exposed."""
        by_pattern: Numbers = self.scores[:, cards[:, None], cards] @ hands
        return by_pattern[0] if len(by_pattern) == 1 else by_pattern.max(axis=0)


class Checksum:
    """The rule for a late exposure, when partner has only a few hands left to tell apart."""

    def __init__(self, exposed: Numbers, turn: int) -> None:
        self.hidden = ~exposed
        self.turn = turn

    def merits(self, cards: Cards, hands: Hands) -> Numbers:
        """Scramble the hand into a number for each card, so that similar hands choose apart."""
        prime = 1009  # any prime well above 52 would do
        checksums = ((cards + self.turn) ** 3 % prime) @ hands.astype(np.int64)
        scrambled = (checksums + cards[:, None] ** 2) ** 3 % prime
        merits: Numbers = (64 * scrambled + cards[:, None] + 1) * hands * self.hidden[cards, None]
        return merits


Rule = Patterns | Checksum


class Codebook:
    """Follows a game's exposures, as if all four seats were champions."""

    def __init__(self) -> None:
        self.history: list[int] = []
        self.exposed = np.zeros(52, bool)
        self.log_odds = np.full((4, 52), DEALT_LOG_ODDS)
        """[seat, card]: that the seat holds the card, if its partner does not."""
        self._before: list[tuple[Numbers, Numbers]] = [(self.exposed, self.log_odds)]
        self._rules: dict[int, Rule] = {}

    def record(self, card: int) -> None:
        place = len(self.history)
        self.exposed, self.log_odds = self.exposed.copy(), self.log_odds.copy()
        if place < len(trained_tables()):
            ranked = self.ranked(place)
            rank = ranked.tolist().index(card)
            self.log_odds[place % 4, ranked] += trained_tables()[place].news[rank]
        self.exposed[card] = True
        self.history.append(card)
        self._before.append((self.exposed, self.log_odds))

    def ranked(self, place: int) -> Cards:
        """The unexposed cards in rank order, for the exposure at this place in the game."""
        exposed, log_odds = self._before[place]
        return ranking(log_odds[place % 4], log_odds[(place + 2) % 4], exposed)[: 52 - place]

    def rule(self, place: int) -> Rule:
        """How the exposure at this place in the game is chosen. North's first is place 0."""
        if place not in self._rules:
            exposed, log_odds = self._before[place]
            if place < len(trained_tables()):
                partners = log_odds[(place + 2) % 4]
                self._rules[place] = Patterns(trained_tables()[place], self.ranked(place), partners)
            else:
                self._rules[place] = Checksum(exposed, place // 4)
        return self._rules[place]
