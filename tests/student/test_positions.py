"""hushroom_sdk.testing"""

import re

import pytest

from hushroom_sdk import DECK, EscapeBot, GuessMyHandBot
from hushroom_sdk.testing import CardSeat, EscapeSeat
from tests.support import ROOT

CLUBS = DECK[:13]


class RoomWitness(EscapeBot):
    def grab(self, turn):
        self.saw = turn.number, turn.held, turn.others, turn.forbidden
        return turn.legal[-1]


class CardWitness(GuessMyHandBot):
    def expose(self, turn):
        self.turn = turn
        return turn.hand[0]

    def guess(self, turn):
        self.turn = turn
        return turn.unseen[: turn.guess_size]


def test_a_room_goes_on_from_the_last_grab_or_from_where_it_is_put():
    seat = EscapeSeat(RoomWitness, players=4)
    assert (seat.grab(), seat.bot.saw) == (4, (1, None, [], None))
    assert (seat.grab(others=[3, 2]), seat.bot.saw) == (3, (2, 4, [2, 3], 4))
    assert (seat.grab(held=1, turn=9), seat.bot.saw) == (4, (9, 1, [], None))


def test_a_hand_goes_on_turn_by_turn():
    seat = CardSeat(CardWitness, CLUBS, seat="E")
    assert seat.expose([("N", "2D")]) == "2C"
    guess = seat.guess([("S", "2H"), ("W", "2S")])
    assert seat.bot.turn.history == [("N", "2D"), ("E", "2C"), ("S", "2H"), ("W", "2S")]
    assert seat.expose([("N", "3D")], correct=5) == "3C"
    assert (seat.bot.turn.number, seat.bot.turn.guesses) == (2, [(tuple(guess), 5)])


def test_a_hand_can_start_in_the_middle():
    history = [
        (seat, rank + suit) for rank in "AKQ" for seat, suit in zip("NESW", "CDHS", strict=True)
    ]
    seat = CardSeat(CardWitness, CLUBS)
    assert len(seat.guess(history)) == 10
    assert seat.bot.turn.hand == list(CLUBS[:10])


@pytest.mark.parametrize(
    ("position", "rule"),
    [
        (lambda: EscapeSeat(RoomWitness, 3).grab(others=[2]), "on turn 1"),
        (lambda: EscapeSeat(RoomWitness, 3).grab(held=0), "from 1 to 3"),
        (lambda: EscapeSeat(RoomWitness, 3).grab(held=1, others=[1]), "2 to 3"),
        (lambda: CardSeat(CardWitness, CLUBS[1:]), "13 different"),
        (lambda: CardSeat(CardWitness, ["10C"]), "not a card"),
        (lambda: CardSeat(CardWitness, CLUBS).guess(), "before it guesses"),
        (lambda: CardSeat(CardWitness, CLUBS).expose([("W", "2C")]), "W does not hold 2C"),
    ],
)
def test_an_impossible_position_is_refused(position, rule):
    with pytest.raises(ValueError, match=rule):
        position()


def test_a_bots_exception_reaches_the_test():
    with pytest.raises(NotImplementedError):
        EscapeSeat(EscapeBot, 3).grab()


def test_the_example_in_the_docs_passes():
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/testing-a-bot.md").read_text(), re.S)
    names = {}
    exec(code, names)
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert len(tests) == 2
    for test in tests:
        test()
