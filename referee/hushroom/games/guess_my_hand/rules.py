"""The rules of Guess My Hand. See docs/games.md."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import comb
from typing import Any

from hushroom.games import Chance, Generator, Outcome, State, View
from hushroom.games.state import Steps, quote

SEAT_NAMES = ("North", "East", "South", "West")
SEAT_LETTERS = "NESW"
DECK = tuple(rank + suit for suit in "CDHS" for rank in "23456789TJQKA")
HAND_SIZE = 13

_PLACE_IN_DECK = {card: place for place, card in enumerate(DECK)}
_CARDS = frozenset(DECK)
_EVERYONE = (0, 1, 2, 3)
_STEPS = 5 * (HAND_SIZE - 1)
_CARD_FORMAT = 'a card is a rank (23456789TJQKA) and then a suit (CDHS), such as "TH"'


def deal(chance: Chance) -> list[list[str]]:
    cards = chance.stream("cards").shuffled(DECK)
    return [sorted(cards[seat::4], key=_PLACE_IN_DECK.__getitem__) for seat in _EVERYONE]


def partner_of(seat: int) -> int:
    return (seat + 2) % 4


class CardTable(State):
    _grants_substitutes = False

    def __init__(self, hands: Sequence[Sequence[str]], chance: Chance) -> None:
        self.hands = [list(hand) for hand in hands]
        self.guessing = False
        self._chance = chance
        self._pending: Sequence[int] = (0,)
        self._exposed: list[list[str]] = []
        self._told = [0] * 4  # how many exposures each seat has been sent
        self._correct: list[int | None] = [None] * 4
        self._totals = [0, 0]

    def pending(self) -> Sequence[int]:
        return self._pending

    def start_view(self, seat: int) -> View:
        return {"seat": SEAT_LETTERS[seat], "hand": list(self.hands[seat])}

    def act_view(self, seat: int) -> View:
        return {
            "ask": "guess" if self.guessing else "expose",
            "exposed": self._exposed[self._told[seat] :],
            "correct": self._correct[seat],
        }

    def end_view(self, seat: int) -> View:
        return {"exposed": self._exposed[self._told[seat] :], "correct": self._correct[seat]}

    def check(self, seat: int, move: Any) -> str | None:
        if self.guessing:
            return self._check_guess(move)
        if move in self.hands[seat]:
            return None
        if not _is_card(move):
            return f"exposed {_no_card(move)}"
        if [SEAT_LETTERS[seat], move] in self._exposed:
            return f"exposed {move}, which it has already exposed"
        return f"exposed {move}, which is not in its hand"

    def substitute(self, seat: int) -> tuple[str | None, str]:
        if self.guessing:
            return None, "The guess scores 0."
        card = self._chance.stream("substitute", self.turn, seat).choice(self.hands[seat])
        return card, f"The referee exposed {card} instead."

    def apply(self, moves: Mapping[int, Any]) -> None:
        if self.guessing:
            self._score(moves)
            return
        seat = self._pending[0]
        self._told[seat] = len(self._exposed)
        self._expose(seat, moves[seat])
        self.guessing = seat == 3
        self._pending = _EVERYONE if self.guessing else (seat + 1,)

    def outcome(self) -> Outcome:
        return Outcome("finished", self._totals * 2)

    def luck(self, seat: int, move: Any) -> float:
        if not self.guessing or self.turn > 1:
            return 1.0
        return _first_guess_luck(self.count_correct(seat, move) or 0)

    def count_correct(self, seat: int, guess: Sequence[str] | None) -> int | None:
        return None if guess is None else len(set(guess).intersection(self.hands[partner_of(seat)]))

    def narrate_start(self) -> list[str]:
        return [f"{SEAT_NAMES[s]:<5} holds {' '.join(self.hands[s])}" for s in _EVERYONE]

    def narrate(self, moves: Mapping[int, Any]) -> list[str]:
        return [
            f"turn {self.turn:>2}: {SEAT_NAMES[seat]:<5} {self._describe(seat, move)}"
            for seat, move in sorted(moves.items())
        ]

    def twin(self, steps: Steps, seat: int, rng: Generator) -> tuple["CardTable", Steps, int]:
        """The others guess differently, and the opponents swap the cards they have yet to show."""
        shown = {move for step in steps for move in step.values() if isinstance(move, str)}
        if len(steps) < _STEPS:  # after the last, the referee exposes the rest
            hands = self.hands[(seat + 1) % 4], self.hands[(seat + 3) % 4]
            places = [
                (hand, i) for hand in hands for i, card in enumerate(hand) if card not in shown
            ]
            cards = rng.sample([hand[i] for hand, i in places], len(places))
            for (hand, i), card in zip(places, cards, strict=True):
                hand[i] = card
        for step in steps:
            for other, move in step.items():
                if other != seat and isinstance(move, list):
                    step[other] = rng.sample(DECK, len(move))
        return CardTable(self.hands, Chance("twin")), steps, seat

    def _describe(self, seat: int, move: Any) -> str:
        if not self.guessing:
            return f"exposes {move}"
        if move is None:
            return "makes no guess"
        hidden = self.hands[partner_of(seat)]
        cards = " ".join(f"[{card}]" if card in hidden else card for card in move)
        return f"gets {self.count_correct(seat, move):>2} with {cards}"

    def _check_guess(self, move: Any) -> str | None:
        needed = HAND_SIZE - self.turn
        if type(move) is not list:
            return f"guessed {quote(move)}, but a guess is a list of cards"
        if len(move) != needed:
            cards = "card" if len(move) == 1 else "cards"
            return f"guessed {len(move)} {cards}, but turn {self.turn} needs {needed}"
        try:
            if len(_CARDS.intersection(move)) == needed:
                return None
        except TypeError:
            pass  # a list or a map among the cards, which is named below
        for card in move:
            if not _is_card(card):
                return f"guessed {_no_card(card)}"
        repeated = next(card for card in move if move.count(card) > 1)
        return f"guessed {repeated} more than once, but the cards of a guess must differ"

    def _expose(self, seat: int, card: str) -> None:
        self.hands[seat].remove(card)
        self._exposed.append([SEAT_LETTERS[seat], card])

    def _score(self, guesses: Mapping[int, Sequence[str] | None]) -> None:
        for seat, guess in guesses.items():
            self._correct[seat] = correct = self.count_correct(seat, guess)
            self._totals[seat % 2] += correct or 0
        self._told = [len(self._exposed)] * 4
        self.turn += 1
        self.guessing = False
        self._pending = (0,)
        if self.turn == HAND_SIZE:  # the last turn holds no choice
            self._pending = ()
            for seat in _EVERYONE:
                self._expose(seat, self.hands[seat][0])


@cache
def _first_guess_luck(correct: int) -> float:
    """Partner holds 12 of the 36 unseen cards. Each of the three exposures was one choice in 13,
    so whatever they signal makes a right guess at most 13 ** 3 times as likely."""
    hands = sum(comb(12, right) * comb(24, 12 - right) for right in range(correct, 13))
    return min(1.0, HAND_SIZE**3 * hands / comb(36, 12))


def _no_card(move: Any) -> str:
    advice = ". Return the card itself, not its index" * (type(move) is int)
    return f"{quote(move)}, but {_CARD_FORMAT}{advice}"


def _is_card(value: Any) -> bool:
    return type(value) is str and value in _CARDS
