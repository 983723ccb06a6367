"""Expose the lowest and the highest card in turn, so that partner knows the range of the rest."""

from hushroom_sdk import DECK, CardTurn, GuessMyHandBot


class Squeeze(GuessMyHandBot):
    def expose(self, turn: CardTurn) -> str:
        pick = min if turn.number % 2 else max
        return pick(turn.hand, key=DECK.index)

    def guess(self, turn: CardTurn) -> list[str]:
        shown = [DECK.index(card) for card in turn.exposed_by(self.partner)]
        low, high = max(shown[0::2]), min(shown[1::2], default=len(DECK))

        def promise(card: str) -> tuple[bool, float]:
            return low < DECK.index(card) < high, self.past_success(card, turn)

        return sorted(turn.unseen, key=promise, reverse=True)[: turn.guess_size]

    def past_success(self, card: str, turn: CardTurn) -> float:
        """Above 0 if the guesses that named this card were more than half right."""
        return sum(
            guess.correct / len(guess.cards) - 0.5
            for guess in turn.guesses
            if guess.correct is not None and card in guess.cards
        )


if __name__ == "__main__":
    Squeeze.run()
