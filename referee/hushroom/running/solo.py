"""A job that gives one seat a fixed list of messages, with no game and no other seat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hushroom.isolation.launch import Program
from hushroom.match.conditions import Conditions
from hushroom.match.record import Failure
from hushroom.seats.external import External
from hushroom.seats.table import Host, Table
from hushroom_protocol import Message, Move


class Reply(NamedTuple):
    answer: Move | Failure
    time_us: int

    @property
    def move(self) -> Any:
        """None if the seat gave none."""
        return self.answer.move if isinstance(self.answer, Move) else None


class Replies(NamedTuple):
    replies: list[Reply]
    """One for each `act`, up to the one at which the seat died, if it did."""
    output: str


@dataclass(frozen=True)
class Solo:
    program: Program | External
    conditions: Conditions
    messages: Sequence[Message]
    """They may span several games. Each `act` is timed by its own `time_ms`."""
    label: str = "the seat"
    echo: bool = False

    def run(self, host: Host) -> Replies:
        replies = []
        with Table(host, self.conditions, [self.program], [self.label], echo=self.echo) as table:
            table.fill([0], deal=0)
            seat = table.seats[0]
            for message in self.messages:
                if message["type"] == "start":
                    seat.new_game()
                if message["type"] != "act":
                    seat.tell(message)
                    continue
                seat.request_id = message["id"] - 1
                seat.ask(message, message["time_ms"] if seat.clocked else None)
                table.wait()
                replies.append(Reply(seat.answer, seat.charged_us))
                if seat.dead:
                    break
        return Replies(replies, seat.log.text())
