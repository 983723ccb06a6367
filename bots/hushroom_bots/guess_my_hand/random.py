"""Expose any card, and guess among the cards not yet seen."""

from hushroom_sdk import CardTurn, GuessMyHandBot


class RandomPlayer(GuessMyHandBot):
    def expose(self, turn: CardTurn) -> str:
        return self.rng.choice(turn.hand)

    def guess(self, turn: CardTurn) -> list[str]:
        return self.rng.sample(turn.unseen, turn.guess_size)


if __name__ == "__main__":
    RandomPlayer.run()
