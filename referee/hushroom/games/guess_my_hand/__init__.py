"""Guess My Hand: two partnerships, and a round robin from both seatings."""

from types import MappingProxyType

from hushroom.games import Chance, Game, Lineup
from hushroom.games.guess_my_hand.course import Course2024
from hushroom.games.guess_my_hand.rules import HAND_SIZE, SEAT_NAMES, CardTable, deal
from hushroom.games.presentation import Presentation


class GuessMyHand(Game):
    name = "guess-my-hand"
    title = "Guess My Hand"
    sides = (0, 1, 0, 1)
    private_asks = ("guess",)
    remedies = MappingProxyType(
        {
            r"but turn \d+ needs": "Guess exactly 13 - turn cards, where turns count from 1. If "
            "you have too few candidates, fill up with other cards.",
            "more than once": "Draw the cards of a guess without replacement.",
            "not its index": "Return the card at that place, as in `turn.hand[index]`.",
            "a card is a rank": 'Write a card as two capitals, rank first. A ten is "T".',
            "a guess is a list": "Return a list, even when it holds one card.",
            "already exposed|not in its hand": "Choose from the cards that you still hold. Take "
            "the hand from each `start`, and remove a card when it comes back in `exposed`.",
        }
    )
    course = Course2024()

    def begin(self, lineup: Lineup, chance: Chance) -> CardTable:
        return CardTable(deal(chance), chance)

    def score_range(self, lineup: Lineup) -> tuple[float, float]:
        return 0.0, float(HAND_SIZE * (HAND_SIZE - 1))

    def presentation(self) -> Presentation:
        from hushroom.games.guess_my_hand.presentation import TablePresentation

        return TablePresentation()

    def seat_name(self, seat: int) -> str:
        return SEAT_NAMES[seat]
