"""The champion's two moves."""

from collections.abc import Sequence

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.champion.guessing import best_guess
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
        self.full_list: Hands | None = None

    def expose(self, turn: CardTurn) -> str:
        self.catch_up(turn)
        merits = self.codebook.rule(len(turn.history)).for_rows(numbers(self.dealt))
        return self.dealt[merits(np.ones((13, 1), np.float32)).argmax()]

    def guess(self, turn: CardTurn) -> list[str]:
        reader = self.read_partner(turn)
        hands, weights = reader.possible_hands()
        self.full_list = reader.full_list
        return [turn.unseen[row] for row in best_guess(hands, weights, turn.number)]

    def catch_up(self, turn: CardTurn) -> None:
        """Go by what was really exposed, which after a fault is not what was chosen."""
        self.codebook.history = [NUMBER[card] for _, card in turn.history]

    def read_partner(self, turn: CardTurn) -> PartnerReader:
        self.catch_up(turn)
        guesses = [
            Scored(number, numbers(guess.cards).tolist(), guess.correct)
            for number, guess in enumerate(turn.guesses, 1)
            if guess.correct is not None
        ]
        partner, unseen = SEATS.index(self.partner), numbers(turn.unseen)
        return PartnerReader(self.codebook, partner, unseen, guesses, self.sampler, self.full_list)
