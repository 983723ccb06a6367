"""Work out which hands partner may hold, and how likely each is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.champion.search import Clue, hands_that_fit

ENOUGH = 1500
"""This many hands put each card's chance within about 0.012."""
MOST_TRIED = 500_000
"""The search's limit, which bounds the time of a move."""
MOST_TRIED_IN_DOUBT = 60_000
"""The limit when every hand must be kept and weighed."""
SLIP = 0.02
"""The assumed chance that the referee chose one of partner's exposures, after a fault."""
STRANGER = 0.02
"""The assumed chance that partner does not use this codebook at all."""


class Scored(NamedTuple):
    """An earlier guess."""

    turn: int
    named: list[int]
    correct: int


class PartnerReader:
    """What one guess has to go on."""

    def __init__(
        self,
        codebook: Codebook,
        partner: int,
        unseen: Cards,
        guesses: Sequence[Scored],
        rng: np.random.Generator,
    ) -> None:
        self.unseen = len(unseen)
        self.cards = np.concatenate([unseen, codebook.history[partner::4]])
        places = range(partner, len(codebook.history), 4)
        self.rules = [codebook.rule(place).for_rows(self.cards) for place in places]
        self.clues = [self._clue(*guess) for guess in guesses]
        self.rng = rng

    def possible_hands(self) -> tuple[Hands, Numbers]:
        """Hands, with a row for each unseen card, and a weight for each hand."""
        hands = self.obedient_hands(len(self.rules))
        if hands.size:
            return hands[: self.unseen], np.ones(hands.shape[1])
        batches = list(self._search(self.clues, MOST_TRIED_IN_DOUBT))
        if not batches:  # after a perfect first guess, a sample can miss the one hand that fits
            batches = list(self._search([], MOST_TRIED_IN_DOUBT))
        weights = np.concatenate([self._weigh_in_doubt(batch) for batch in batches])
        return np.hstack(batches)[: self.unseen], weights

    def _clue(self, turn: int, named: list[int], correct: int) -> Clue:
        counted = set(named) - set(self.cards[self.unseen : self.unseen + turn].tolist())
        rows = [row for row, card in enumerate(self.cards.tolist()) if card in counted]
        return Clue(sum(1 << row for row in rows), correct)

    def _search(self, clues: Sequence[Clue], limit: int) -> Iterator[Hands]:
        return hands_that_fit(self.unseen, len(self.rules), clues, limit, self.rng)

    def obeys(self, turn: int, hands: Hands) -> Numbers:
        """Whether each hand would have exposed what partner did, on a turn counted from 0."""
        merits = self.rules[turn](hands)
        obeys: Numbers = merits[self.unseen + turn] == merits.max(axis=0)
        return obeys

    def obedient_hands(self, turns: int) -> Hands:
        """Dealt hands that would have made partner's exposures on this many first turns."""
        found, count = [np.zeros((len(self.cards), 0), np.float32)], 0
        for hands in self._search(self.clues, MOST_TRIED):
            for turn in range(turns):
                hands = hands[:, self.obeys(turn, hands)]
            found.append(hands)
            count += hands.shape[1]
            if count >= ENOUGH:
                break
        return np.hstack(found)

    def _weigh_in_doubt(self, hands: Hands) -> Numbers:
        """No hand explains every exposure, so partner either slipped or is a stranger."""
        weights = np.ones(hands.shape[1])
        for turn in range(len(self.rules)):  # in multiples of a random exposure's chance
            weights *= SLIP + (1 - SLIP) * (13 - turn) * self.obeys(turn, hands)
        return STRANGER + (1 - STRANGER) * weights
