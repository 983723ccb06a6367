"""Work out which hands partner may hold, and how likely each is."""

from collections.abc import Iterator, Sequence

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


class PartnerReader:
    """What one guess has to go on."""

    def __init__(
        self,
        codebook: Codebook,
        partner: int,
        unseen: Cards,
        guesses: Sequence[tuple[Cards, int]],
        rng: np.random.Generator,
    ) -> None:
        places = range(partner, len(codebook.history), 4)
        self.rules = [codebook.rule(place) for place in places]
        self.unseen = len(unseen)
        self.cards = np.concatenate([unseen, codebook.history[partner::4]])
        self.clues = [self._clue(turn, *guess) for turn, guess in guesses]
        self.rng = rng

    def possible_hands(self) -> tuple[Hands, Numbers]:
        """Hands, with a row for each unseen card, and a weight for each hand."""
        hands = self._obedient_hands()
        if hands.size:
            return hands[: self.unseen], np.ones(hands.shape[1])
        batches = list(self._search(MOST_TRIED_IN_DOUBT))
        weights = np.concatenate([self._weigh_in_doubt(batch) for batch in batches])
        return np.hstack(batches)[: self.unseen], weights

    def _clue(self, turn: int, named: Cards, correct: int) -> Clue:
        still_hidden = np.isin(self.cards, named)
        still_hidden[self.unseen : self.unseen + turn] = False
        return Clue(sum(1 << int(row) for row in np.flatnonzero(still_hidden)), correct)

    def _search(self, limit: int) -> Iterator[Hands]:
        return hands_that_fit(self.unseen, len(self.rules), self.clues, limit, self.rng)

    def _obeys(self, turn: int, hands: Hands) -> Numbers:
        """Whether each hand would have exposed what partner did, on a turn counted from 0."""
        merits = self.rules[turn].merits(self.cards, hands)
        obeys: Numbers = merits[self.unseen + turn] == merits.max(axis=0)
        return obeys

    def _obedient_hands(self) -> Hands:
        found, count = [np.zeros((len(self.cards), 0), np.float32)], 0
        for hands in self._search(MOST_TRIED):
            for turn in range(len(self.rules)):
                hands = hands[:, self._obeys(turn, hands)]
            found.append(hands)
            count += hands.shape[1]
            if count >= ENOUGH:
                break
        return np.hstack(found)

    def _weigh_in_doubt(self, hands: Hands) -> Numbers:
        """No hand explains every exposure, so partner either slipped or is a stranger."""
        weights = np.ones(hands.shape[1])
        for turn in range(len(self.rules)):  # in multiples of a random exposure's chance
            weights *= SLIP + (1 - SLIP) * (13 - turn) * self._obeys(turn, hands)
        return STRANGER + (1 - STRANGER) * weights
