"""Play at random, or as `signal` rises, let the card that you expose tell partner something."""

from hushroom_sdk import DECK, CardTurn, GuessMyHandBot


class MyBot(GuessMyHandBot):
    def start(self) -> None:
        self.signal: float = self.parameters.get("signal", 0.0)

    def expose(self, turn: CardTurn) -> str:
        if self.rng.random() < self.signal:
            return min(turn.hand, key=DECK.index)  # which says: the rest of my hand is higher
        return self.rng.choice(turn.hand)

    def guess(self, turn: CardTurn) -> list[str]:
        shown = DECK.index(turn.exposed_by(self.partner)[-1])

        def hunch(card: str) -> float:
            return self.rng.random() + self.signal * (DECK.index(card) > shown)

        return sorted(turn.unseen, key=hunch, reverse=True)[: turn.guess_size]


if __name__ == "__main__":
    MyBot.run()
