"""Put a bot in a position, with no referee and no processes. See docs/testing-a-bot.md.

A bot's exceptions reach the test. Its moves are returned as they are, legal or not.
"""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar, cast

from hushroom_protocol import messages
from hushroom_sdk.bot import Bot
from hushroom_sdk.escape import EscapeBot
from hushroom_sdk.guess_my_hand import DECK, SEATS, GuessMyHandBot
from hushroom_sdk.session import Session

__all__ = ["CardSeat", "EscapeSeat", "Seat"]

_Bot = TypeVar("_Bot", bound=Bot)
_EscapeBot = TypeVar("_EscapeBot", bound=EscapeBot)
_CardBot = TypeVar("_CardBot", bound=GuessMyHandBot)


class Seat(Generic[_Bot]):
    """A bot of any game, started with that game's keys of the `start` message."""

    def __init__(self, bot_class: type[_Bot], *, seed: int = 0, **keys: Any) -> None:
        session = Session([bot_class], forgiving=False)
        session.handle(messages.start(bot_class.game, seed, None, keys))
        self.bot = cast(_Bot, session.bot)
        """The instance, whose attributes a test may read and set."""
        self._requests = 0

    def ask(self, ask: str, turn: int, **keys: Any) -> Any:
        """Send an `act` with that game's keys, and return the move."""
        self._requests += 1
        return self.bot.act(messages.act(self._requests, turn, None, {"ask": ask, **keys}))


class EscapeSeat(Seat[_EscapeBot]):
    def __init__(
        self,
        bot_class: type[_EscapeBot],
        players: int,
        *,
        mode: str = "coordinated",
        max_turns: int = 10_000,
        seed: int = 0,
    ) -> None:
        _need(mode in ("coordinated", "independent"), "mode is coordinated or independent")
        super().__init__(bot_class, seed=seed, players=players, mode=mode, max_turns=max_turns)
        self._turn = 0
        self._held: int | None = None

    def grab(
        self, *, others: Iterable[int] = (), held: int | None = None, turn: int | None = None
    ) -> int:
        """Tell it who else was on its handle, and return its next grab.

        Unless you say otherwise, it held what it last grabbed, and this is the next turn.
        """
        players, others = self.bot.players, sorted(others)
        held = self._held if held is None else held
        turn = max(self._turn + 1, 1 if held is None else 2) if turn is None else turn
        if turn == 1:
            _need(held is None and not others, "on turn 1 nothing is held, and there are no others")
        else:
            _need(held in range(1, players + 1), f"held is a handle from 1 to {players}")
            _need(all(2 <= each <= players for each in others), f"others are 2 to {players}")
        forbidden = held if others else None
        handle: int = self.ask("grab", turn, held=held, others=others, forbidden=forbidden)
        self._turn, self._held = turn, handle
        return handle


class CardSeat(Seat[_CardBot]):
    """`exposed` lists the (seat, card) pairs since the last call, or since the deal.

    The bot's own last card is added for you, unless `exposed` has a card of its seat. The turn
    follows from how many cards its seat has exposed.
    """

    def __init__(
        self, bot_class: type[_CardBot], hand: Iterable[str], *, seat: str = "N", seed: int = 0
    ) -> None:
        hand = sorted(map(_card, hand), key=DECK.index)
        _need(len(hand) == len(set(hand)) == 13, "hand is the 13 different cards that were dealt")
        _need(seat in SEATS, "a seat is N, E, S or W")
        super().__init__(bot_class, seed=seed, seat=seat, hand=hand)
        self._shown: dict[str, str] = {}
        self._chosen: str | None = None
        self._correct: int | None = None

    def expose(self, exposed: Iterable[tuple[str, str]] = (), *, correct: int | None = None) -> str:
        """`correct` is how many cards of its latest guess were right."""
        news = self._show(exposed)
        self._correct = correct
        card: str = self.ask("expose", self._turns_shown() + 1, exposed=news, correct=correct)
        self._chosen = card
        return card

    def guess(self, exposed: Iterable[tuple[str, str]] = ()) -> list[str]:
        news = self._show(exposed)
        _need(self._turns_shown() > 0, "a seat exposes a card before it guesses")
        cards: list[str] = self.ask(
            "guess", self._turns_shown(), exposed=news, correct=self._correct
        )
        return cards

    def _show(self, exposed: Iterable[tuple[str, str]]) -> list[list[str]]:
        own, news = self.bot.seat, [[seat, card] for seat, card in exposed]
        if self._chosen is not None and all(seat != own for seat, _ in news):
            news.insert(0, [own, self._chosen])
        self._chosen = None
        for seat, card in news:
            _need(seat in SEATS, "a seat is N, E, S or W")
            _need(_card(card) not in self._shown, f"{card} has already been exposed")
            _need((card in self.bot.dealt) == (seat == own), f"{seat} does not hold {card}")
            self._shown[card] = seat
        return news

    def _turns_shown(self) -> int:
        return sum(seat == self.bot.seat for seat in self._shown.values())


def _card(card: str) -> str:
    _need(card in DECK, f'{card!r} is not a card, such as "TH"')
    return card


def _need(condition: bool, rule: str) -> None:
    if not condition:
        raise ValueError(f"That position cannot arise: {rule}.")
