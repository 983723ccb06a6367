"""What a match needs of whatever sits at it: a process, an object, a recording or a wrapper."""

from typing import NamedTuple, Protocol

from hushroom.match.record import Fault
from hushroom_protocol import Message, Move


class Failure(NamedTuple):
    """Why a seat gave no usable move. Once a match has ruled on it, it is a `Fault`."""

    kind: str
    text: str


class Answer(NamedTuple):
    reply: Move | Failure | Fault
    """Only a recording gives a `Fault`, whose words then stand as they were."""
    time_us: int = 0
    dead: bool = False


class Seat(Protocol):
    @property
    def next_id(self) -> int:
        """For its next request. It is 0 if its bot never connected."""

    @property
    def clocked(self) -> bool: ...

    def tell(self, message: Message) -> None:
        """Send a message that needs no reply."""

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        """Send a request. All the seats of a step are asked before any is waited for."""

    def answer(self) -> Answer:
        """Wait for the answer to that request."""


class Wrapper:
    """Passes everything on to another seat. A subclass changes some of it."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.next_id, self.clocked = seat.next_id, seat.clocked

    def tell(self, message: Message) -> None:
        self.seat.tell(message)

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self.seat.ask(request, allowed_ms)

    def answer(self) -> Answer:
        return self.seat.answer()
