"""The strategy of teams/strategies_7.py, on the SDK."""

import random

import numpy as np

from hushroom_sdk import GuessMyHandBot

SUITS = ["Hearts", "Diamonds", "Clubs", "Spades"]
FACES = {(suit, value) for suit in SUITS for value in [*map(str, range(2, 11)), *"JQKA"]}
UNCUT = [value.replace("10", "T") + suit[0] for suit, value in FACES]
PLACE = random.Random(0).randrange(26) + np.random.RandomState(0).randint(26)
ORDER = UNCUT[PLACE:] + UNCUT[:PLACE]


class Twin(GuessMyHandBot):
    def expose(self, turn):
        return max(turn.hand, key=ORDER.index)

    def guess(self, turn):
        top = ORDER.index(turn.exposed_by(self.partner)[-1])
        likely = [card for card in ORDER[:top][::-1] if card in turn.unseen]
        likely = likely[sum(guess.correct for guess in turn.guesses) % 2 :]
        named = likely[: {3: 2, 4: 5, 5: 0}.get(turn.number)]
        return (named + list(self.dealt))[: turn.guess_size]


Twin.run()
