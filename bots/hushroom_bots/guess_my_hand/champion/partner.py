"""Work out which hands partner may hold, and how likely each is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.champion.search import Clue, hands_that_fit

ENOUGH = 6000
"""A sample of this many hands puts each card's chance within about 0.006."""
CLUES_TO_LIST_ALL = 2
"""With this many counts, the hands that fit are few enough to list in full."""
ALL = 30_045_015
"""10 cards of 30, which is more than a reader with those counts has left to try."""
MOST_TRIED = 1_000_000
"""The limit on a sample, which bounds the time of a move."""
MOST_TRIED_IN_DOUBT = 40_000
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
        full_list: Hands | None = None,
    ) -> None:
        """`full_list` is the last guess's, if it had one. Its rows are the whole deck."""
        self.unseen = len(unseen)
        self.cards = np.concatenate([unseen, codebook.history[partner::4]])
        places = range(partner, len(codebook.history), 4)
        self.rules = [codebook.rule(place).for_rows(self.cards) for place in places]
        clues = [self._clue(*guess) for guess in guesses]
        self.evidence = codebook.evidence(places[-1] + 4, unseen)._replace(clues=clues)
        self.rng, self.full_list = rng, full_list

    def possible_hands(self) -> tuple[Hands, Numbers]:
        """Hands, with a row for each unseen card, and a weight for each hand."""
        hands = self.obedient_hands(len(self.rules))
        if len(self.evidence.clues) >= CLUES_TO_LIST_ALL:
            self.full_list = np.zeros((52, hands.shape[1]), np.float32)
            self.full_list[self.cards] = hands
        if hands.size:
            return hands[: self.unseen], np.ones(hands.shape[1])
        evidence = self.evidence._replace(margins=())
        hands = hands_that_fit(evidence, MOST_TRIED_IN_DOUBT, self.rng)
        if not hands.size:  # after a perfect first guess, a sample can miss the one hand that fits
            hands = hands_that_fit(evidence._replace(clues=()), MOST_TRIED_IN_DOUBT, self.rng)
        return hands[: self.unseen], self._weigh_in_doubt(hands)

    def obeys(self, turn: int, hands: Hands) -> Numbers:
        """Whether each hand would have exposed what partner did, on a turn counted from 0."""
        merits = self.rules[turn](hands)
        obeys: Numbers = merits[self.unseen + turn] == merits.max(axis=0)
        return obeys

    def obedient_hands(self, turns: int) -> Hands:
        """Dealt hands that would have made partner's exposures on this many first turns."""
        evidence = self.evidence._replace(margins=self.evidence.margins[:turns])
        if self.full_list is not None:
            hands = self._still_possible(self.full_list[self.cards])
        elif len(evidence.clues) >= CLUES_TO_LIST_ALL:
            hands = hands_that_fit(evidence, ALL, self.rng)
        else:
            tries = min(MOST_TRIED, 2 * ENOUGH * 13 ** len(evidence.margins))
            hands = hands_that_fit(evidence, tries, self.rng)[:, :ENOUGH]
        for turn in range(turns):  # the search lets ties through, and reads only single patterns
            hands = hands[:, self.obeys(turn, hands)]
        return hands

    def _clue(self, turn: int, named: list[int], correct: int) -> Clue:
        already_shown = self.cards[self.unseen : self.unseen + turn]
        return Clue(np.isin(self.cards, np.setdiff1d(named, already_shown)), correct)

    def _still_possible(self, hands: Hands) -> Hands:
        """A hand that held a card which an opponent has since shown is now a card short."""
        fits = (hands.sum(axis=0) == 13) & hands[self.unseen :].all(axis=0)
        for cards, held in self.evidence.clues:
            fits &= cards @ hands == held
        return hands[:, fits]

    def _weigh_in_doubt(self, hands: Hands) -> Numbers:
        """No hand explains every exposure, so partner either slipped or is a stranger."""
        weights = np.ones(hands.shape[1])
        for turn in range(len(self.rules)):  # in multiples of a random exposure's chance
            weights *= SLIP + (1 - SLIP) * (13 - turn) * self.obeys(turn, hands)
        return STRANGER + (1 - STRANGER) * weights
