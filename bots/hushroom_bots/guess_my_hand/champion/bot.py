"""The champion's two moves."""

from collections.abc import Sequence

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.champion.guessing import best_guess
from hushroom_bots.guess_my_hand.champion.opponents import overheard_weights
from hushroom_bots.guess_my_hand.champion.partner import PartnerReader, Scored
from hushroom_sdk import DECK, CardTurn, GuessMyHandBot
from hushroom_sdk.guess_my_hand import SEATS

NUMBER = {card: number for number, card in enumerate(DECK)}


def numbers(cards: Sequence[str]) -> Cards:
    return np.array([NUMBER[card] for card in cards])


class Champion(GuessMyHandBot):
    def start(self) -> None:
        self.codebook = Codebook()
        self.sampler = np.random.default_rng(self.rng.getrandbits(64))

    def expose(self, turn: CardTurn) -> str:
        self.catch_up(turn)
        merits = self.codebook.rule(len(turn.history)).for_rows(numbers(self.dealt))
        return self.dealt[merits(np.ones((13, 1), np.float32)).argmax()]

    def guess(self, turn: CardTurn) -> list[str]:
        hands, weights = self.read_partner(turn).possible_hands()
        position, seat = self.codebook.positions[-1], SEATS.index(self.seat)
        if len(weights) > 1:
            weights = weights * overheard_weights(position, seat, numbers(turn.unseen), hands)
        return [turn.unseen[row] for row in best_guess(hands, weights, turn.number)]

    def catch_up(self, turn: CardTurn) -> None:
        """Go by what was really exposed, which after a fault is not what was chosen."""
        for _, card in turn.history[len(self.codebook.history) :]:
            self.codebook.record(NUMBER[card])

    def read_partner(self, turn: CardTurn) -> PartnerReader:
        self.catch_up(turn)
        guesses = [
            Scored(number, numbers(guess.cards).tolist(), guess.correct)
            for number, guess in enumerate(turn.guesses, 1)
            if guess.correct is not None
        ]
        partner = SEATS.index(self.partner)
        return PartnerReader(self.codebook, partner, numbers(turn.unseen), guesses, self.sampler)
