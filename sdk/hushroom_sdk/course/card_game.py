"""What a 2024 submission gets from `import CardGame`. The names are the course's."""

import random
from collections.abc import Callable
from typing import Any, ClassVar

NAMES = ("North", "East", "South", "West")
SUITS = ("Hearts", "Diamonds", "Clubs", "Spades")
VALUES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


class Card:
    map: ClassVar[dict[str, str]] = dict(zip(SUITS, "♥♦♣♠", strict=True))
    rmap: ClassVar[dict[str, str]] = {symbol: suit for suit, symbol in map.items()}

    def __init__(self, suit: str, value: str) -> None:
        self.suit = suit
        self.value = value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.suit == other.suit and self.value == other.value

    def __hash__(self) -> int:
        return hash((self.suit, self.value))

    def __repr__(self) -> str:
        return f"{self.value} of {self.suit}"


class Deck:
    def __init__(self, seed: Any = 42) -> None:
        self.suits = list(SUITS)
        self.values = list(VALUES)
        self.copyCards = [Card(suit, value) for suit in SUITS for value in VALUES]
        self.cards = self.copyCards.copy()
        random.seed(seed)
        random.shuffle(self.cards)

    def draw(self) -> Card:
        return self.cards.pop()


class Player:
    def __init__(self, name: str, strategy: Callable[..., Any] | None = None) -> None:
        self.name = name
        self.strategy = strategy
        self.hand: list[Card] = []
        self.played_cards: list[Card] = []
        self.guesses: list[list[Card]] = []
        self.cVals: list[int] = []
        self.exposed_cards: dict[str, list[Card]] = {seat: [] for seat in NAMES}
