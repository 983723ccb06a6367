"""Guess My Hand: two partnerships, and a round robin from both seatings."""

from hushroom.games import Chance, Game, Lineup
from hushroom.games.guess_my_hand.course import Course2024
from hushroom.games.guess_my_hand.rules import SEAT_NAMES, CardTable, deal


class GuessMyHand(Game):
    name = "guess-my-hand"
    title = "Guess My Hand"
    sides = (0, 1, 0, 1)
    private_asks = ("guess",)
    course = Course2024()

    def begin(self, lineup: Lineup, chance: Chance) -> CardTable:
        return CardTable(deal(chance), chance)

    def seat_name(self, seat: int) -> str:
        return SEAT_NAMES[seat]
