"""Seats that people play, with no clock."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from hushroom.games import State
from hushroom.match.match import judge
from hushroom.match.seat import Answer
from hushroom_protocol import Message, Move, ProtocolError, encode, messages, read_bot_message


class Moved(NamedTuple):
    """What a person answers to a request."""

    seat: int
    id: int
    move: Any


class People:
    """All the people of one game, since those of one step may answer in any order."""

    def __init__(
        self,
        state: State,
        show: Callable[[int, dict[str, Any]], None],
        listen: Callable[[], object],
        paused: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """`show` puts an update on one seat's page. The bots are `paused` while people think."""
        self.show = show
        self.requests: dict[int, Message] = {}
        self._state, self._listen, self._paused = state, listen, paused
        self._answers: dict[int, Answer] = {}

    def answer_of(self, seat: int) -> Answer:
        if self.requests:
            with self._paused():
                while self.requests:
                    self._consider(self._listen())
        return self._answers[seat]

    def _consider(self, moved: object) -> None:
        """A slip costs nothing: the judge says why, and the person tries again."""
        if not isinstance(moved, Moved) or self.requests.get(moved.seat, {}).get("id") != moved.id:
            return  # a second press, or a second window
        try:
            move = read_bot_message(encode(messages.move(moved.id, moved.move)))
        except (ProtocolError, OverflowError, TypeError, ValueError):
            self.show(moved.seat, {"type": "refused", "text": "No bot could send that move."})
            return
        assert isinstance(move, Move)
        if failure := judge(self._state, moved.seat, Answer(move)):
            self.show(moved.seat, {"type": "refused", "text": f"Not allowed: {failure.text}."})
            return
        del self.requests[moved.seat]
        self._answers[moved.seat] = Answer(move)
        self.show(moved.seat, {"type": "moved", "move": move.move})


class HumanSeat:
    next_id = 1
    clocked = False

    def __init__(self, seat: int, people: People) -> None:
        self._seat, self._people = seat, people

    def tell(self, message: Message) -> None:
        self._people.show(self._seat, {"type": "message", "message": message})

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self._people.requests[self._seat] = request
        self.tell(request)

    def answer(self) -> Answer:
        return self._people.answer_of(self._seat)
