"""The encoding of each game. Saved policies depend on these layouts, so they must not change."""

from collections.abc import Callable

from hushroom_protocol import Message
from hushroom_sdk.guess_my_hand import DECK, SEATS
from hushroom_sdk.learning.encoding import Encoding

_PLACE = {card: place for place, card in enumerate(DECK)}
_TURNS = 12
_HAND, _EXPOSED, _GUESSES, _CORRECT, _SEAT, _TURN, _GUESSING = 0, 52, 260, 884, 896, 900, 901


class EscapeEncoding(Encoding):
    simultaneous = True

    def __init__(self, start: Message) -> None:
        self._players, self._max_turns = start["players"], start["max_turns"]
        super().__init__(2 * self._players + 3, self._players)
        self._coordinated = start["mode"] == "coordinated"

    def read_request(self, request: Message) -> None:
        features, turn = self.features, request["turn"]
        features.fill(0)
        if held := request["held"]:
            features[held - 1] = 1
        for other in request["others"]:
            features[self._players + other - 1] = 1
        features[-3] = 1 / turn
        features[-2] = turn / self._max_turns
        features[-1] = self._coordinated
        self.mask.fill(1)
        if forbidden := request["forbidden"]:
            self.mask[forbidden - 1] = 0
        self.score = turn - 1

    def _move(self, action: int) -> int:
        return action + 1


class CardEncoding(Encoding):
    """An action is a card, so a guess takes one action for each of its cards."""

    def __init__(self, start: Message) -> None:
        super().__init__(_GUESSING + 1, len(DECK))
        self._seat = SEATS.index(start["seat"])
        self.features[_SEAT + self._seat] = 1
        self.features[[_HAND + _PLACE[card] for card in start["hand"]]] = 1
        self._exposures = self._turn = 0
        self._guess: list[str] | None = None

    def read_request(self, request: Message) -> None:
        self._read_news(request, request["turn"])
        guessing = request["ask"] == "guess"
        self.features[_GUESSING] = guessing
        self._guess = [] if guessing else None
        self.mask[:] = 1 if guessing else self.features[_HAND:_EXPOSED]

    def read_end(self, end: Message) -> None:
        self._read_news(end, _TURNS + 1)
        self.features[_GUESSING] = 0
        super().read_end(end)

    def _read_news(self, message: Message, turn: int) -> None:
        features = self.features
        for seat, card in message["exposed"]:
            row = (SEATS.index(seat) - self._seat) % 4
            features[_EXPOSED + 52 * row + _PLACE[card]] = (self._exposures // 4 + 1) / 13
            features[_HAND + _PLACE[card]] = 0
            self._exposures += 1
        if turn > self._turn and message["correct"]:  # a turn's two requests give the same count
            features[_CORRECT + turn - 2] = message["correct"] / _TURNS
            self.score += message["correct"]
        self._turn = turn
        features[_TURN] = turn / 13

    def _move(self, action: int) -> str | list[str] | None:
        if self._guess is None:
            return DECK[action]
        self._guess.append(DECK[action])
        self.features[_GUESSES + 52 * (self._turn - 1) + action] = 1
        self.mask[action] = 0
        return self._guess if len(self._guess) == 13 - self._turn else None


ENCODINGS: dict[str, Callable[[Message], Encoding]] = {
    "escape": EscapeEncoding,
    "guess-my-hand": CardEncoding,
}
