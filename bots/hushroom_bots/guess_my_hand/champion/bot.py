"""The champion's two moves."""

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.champion.guessing import best_guess
from hushroom_bots.guess_my_hand.champion.partner import PartnerReader
from hushroom_sdk import DECK, CardTurn, GuessMyHandBot
from hushroom_sdk.guess_my_hand import SEATS

NUMBER = {card: number for number, card in enumerate(DECK)}


def numbers(cards: list[str] | tuple[str, ...]) -> Cards:
    return np.array([NUMBER[card] for card in cards])


class Champion(GuessMyHandBot):
    def start(self) -> None:
        self.codebook = Codebook()
        self.sampler = np.random.default_rng(self.rng.getrandbits(64))

    def expose(self, turn: CardTurn) -> str:
        self.catch_up(turn)
        rule = self.codebook.rule(len(turn.history))
        merits = rule.merits(numbers(self.dealt), np.ones((13, 1), np.float32))
        return self.dealt[merits.argmax()]

    def guess(self, turn: CardTurn) -> list[str]:
        self.catch_up(turn)
        hands, weights = self.partners_hands(turn)
        return [turn.unseen[row] for row in best_guess(hands, weights, turn.number)]

    def catch_up(self, turn: CardTurn) -> None:
        """Go by what was really exposed, which after a fault is not what was chosen."""
        for _, card in turn.history[len(self.codebook.history) :]:
            self.codebook.record(NUMBER[card])

    def partners_hands(self, turn: CardTurn) -> tuple[Hands, Numbers]:
        """Hands that partner may hold, with a row for each unseen card, and their weights."""
        guesses = [
            (number, (numbers(guess.cards), guess.correct))
            for number, guess in enumerate(turn.guesses, 1)
            if guess.correct is not None
        ]
        partner, unseen = SEATS.index(self.partner), numbers(turn.unseen)
        return PartnerReader(self.codebook, partner, unseen, guesses, self.sampler).possible_hands()
