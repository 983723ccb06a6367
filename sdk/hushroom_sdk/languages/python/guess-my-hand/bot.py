"""Play at random. To do better, let the card that you expose tell partner about the rest."""

from hushroom_sdk import CardTurn, GuessMyHandBot


class MyBot(GuessMyHandBot):
    def expose(self, turn: CardTurn) -> str:
        return self.rng.choice(turn.hand)

    def guess(self, turn: CardTurn) -> list[str]:
        # turn.exposed_by(self.partner) is what partner has shown.
        return self.rng.sample(turn.unseen, turn.guess_size)


if __name__ == "__main__":
    MyBot.run()
