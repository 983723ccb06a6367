"""Bots for Guess My Hand. A card is its rank, then its suit: "TH" is the ten of hearts."""

from typing import NamedTuple

from hushroom_protocol import Message
from hushroom_sdk.bot import Bot

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SEATS = ("N", "E", "S", "W")
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)


class Guess(NamedTuple):
    cards: tuple[str, ...]
    correct: int | None
    """How many of the cards were right, None if the guess was a fault."""


class _Notes:
    """All that one seat has been told in one game."""

    def __init__(self, hand: list[str]) -> None:
        self.hand = list(hand)
        self.unseen = dict.fromkeys(DECK)  # a dict keeps the deck's order
        for card in hand:
            del self.unseen[card]
        self.history: list[tuple[str, str]] = []
        self.guesses: list[Guess] = []
        self.unscored: tuple[str, ...] | None = None

    def read(self, request: Message) -> None:
        for seat, card in request["exposed"]:
            self.history.append((seat, card))
            if card in self.unseen:
                del self.unseen[card]
            else:
                self.hand.remove(card)
        if self.unscored is not None:
            self.guesses.append(Guess(self.unscored, request["correct"]))
            self.unscored = None


class CardTurn:
    """What a player knows when it is asked. The lists are copies: change them freely."""

    __slots__ = ("guess_size", "guesses", "hand", "history", "number", "time_ms", "unseen")

    def __init__(self, request: Message, notes: _Notes) -> None:
        self.number: int = request["turn"]
        """This turn, from 1 to 12."""
        self.guess_size: int = 13 - self.number
        """How many cards this turn's guess must name."""
        self.hand: list[str] = notes.hand.copy()
        """The cards that this seat still holds."""
        self.unseen: list[str] = list(notes.unseen)
        """The cards that the other three still hold, in the order of DECK."""
        self.history: list[tuple[str, str]] = notes.history.copy()
        """Every exposure so far, in order, as (seat, card)."""
        self.guesses: list[Guess] = notes.guesses.copy()
        """This seat's guesses on earlier turns, each with its count of right cards."""
        self.time_ms: int | None = request["time_ms"]
        """The time allowed for this move, None without a clock."""

    def exposed_by(self, seat: str) -> list[str]:
        """The cards that one seat has exposed, in order."""
        return [card for owner, card in self.history if owner == seat]

    def __repr__(self) -> str:
        return f"CardTurn(number={self.number}, hand={self.hand}, history={self.history})"


class GuessMyHandBot(Bot):
    """Subclass this and write `expose` and `guess`."""

    game = "guess-my-hand"

    seat: str
    """One of SEATS."""
    partner: str
    dealt: tuple[str, ...]
    """The thirteen cards that this seat began with."""

    def expose(self, turn: CardTurn) -> str:
        """Return one card of `turn.hand`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method expose(self, turn)")

    def guess(self, turn: CardTurn) -> list[str]:
        """Return `turn.guess_size` different cards that partner may still hold."""
        raise NotImplementedError(f"{type(self).__name__} needs a method guess(self, turn)")

    def act(self, request: Message) -> str | list[str] | None:
        notes = self.__notes
        notes.read(request)
        turn = CardTurn(request, notes)
        if request["ask"] == "expose":
            return self.expose(turn)
        notes.unscored = ()  # so that `guesses` keeps one entry a turn if guess() raises
        cards: object = self.guess(turn)
        if type(cards) is not list:
            if cards is None or isinstance(cards, str):
                return cards  # the referee explains what is wrong with it
            if isinstance(cards, set | frozenset):
                cards = sorted(cards)
        notes.unscored = tuple(cards)  # type: ignore[arg-type]
        return list(notes.unscored)

    def _read_start(self, setup: Message) -> None:
        self.seat = setup["seat"]
        self.partner = SEATS[SEATS.index(self.seat) - 2]
        self.dealt = tuple(setup["hand"])
        self.__notes = _Notes(setup["hand"])
