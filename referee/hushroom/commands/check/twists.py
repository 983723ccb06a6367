"""The job that plays one case: ordinary games first, and then games with a twist."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from hushroom.match.match import Match, Setup, judge, play
from hushroom.match.record import GameRecord
from hushroom.match.seat import Answer, Failure, Seat, Wrapper
from hushroom.running.jobs import Worker
from hushroom.seats.table import Player, Seating
from hushroom_protocol import Message, Move
from hushroom_protocol.messages import Substitute

PATIENCE_SECONDS = 60
"""A game that takes longer is left unfinished."""
_STAGED = Failure("timeout", "had its move set aside by `check`, as if it had come late")
_REQUESTS_WITH_STAGED_FAULTS = 9
_UNKNOWN_KEY = {"x_later": {"values": [1, 2.5, "text", None, True]}}
_UNKNOWN_MESSAGE = {"type": "x_later"}


class Twist(Enum):
    NONE = auto()
    LATER_GAME = auto()
    SUBSTITUTED_MOVE = auto()
    UNKNOWN_KEY = auto()
    UNKNOWN_TYPE = auto()


class Reply(NamedTuple):
    seat: int
    turn: int
    seconds: float
    allowed_seconds: float
    failure: Failure | None
    """Only one that the bot really made."""
    would_fault: bool = False
    """It asked for a substitute, in a game whose competitions count that as a fault."""


class TwistedGame(NamedTuple):
    deal: int
    twist: Twist
    replies: list[Reply]
    record: GameRecord | None
    """None if it was left unfinished."""

    @property
    def failed(self) -> list[Reply]:
        return [reply for reply in self.replies if reply.failure]


@dataclass(frozen=True)
class TwistedBatch:
    setup: Setup
    player: Player
    deals: Sequence[tuple[int, Twist]]

    def run(self, worker: Worker) -> tuple[list[TwistedGame], dict[int, str]]:
        """The games, up to the first with a fault or no end, and what each seat printed."""
        games, players = [], [self.player] * len(self.setup.lineup.sides)
        with worker.table(Seating(self.setup.conditions, players)) as table:
            for deal, twist in self.deals:
                match = Match(self.setup, deal)
                games.append(game := _play(match, table.fill(match.players(), deal), twist))
                if game.failed or not game.record:
                    break
        return games, {log.seat: log.text for log in table.logs}


def _play(match: Match, seats: Mapping[int, Seat], twist: Twist) -> TwistedGame:
    twisted = {index: _Twisted(seat, index, twist) for index, seat in seats.items()}
    replies, deadline = list[Reply](), time.monotonic() + PATIENCE_SECONDS
    for step in play(match, twisted):
        enough = time.monotonic() > deadline
        for index, answer in step.answers.items():
            failure = None if answer.reply is _STAGED else judge(match.state, index, answer)
            times = answer.time_us / 1e6, twisted[index].allowed_ms / 1e3
            costly = isinstance(answer.reply, Substitute) and bool(match.state.max_faults)
            replies.append(Reply(index, match.state.turn, *times, failure, costly))
            enough |= failure is not None and failure.kind == "timeout"
        if enough:  # the rest of this game would only cost time
            return TwistedGame(match.deal, twist, replies, None)
    return TwistedGame(match.deal, twist, replies, match.record())


class _Twisted(Wrapper):
    def __init__(self, seat: Seat, index: int, twist: Twist) -> None:
        super().__init__(seat)
        self._index, self._twist = index, twist
        self._requests = self.allowed_ms = 0

    def tell(self, message: Message) -> None:
        self.seat.tell(self._twisted(message))

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self._requests += 1
        self.allowed_ms = allowed_ms or 0
        self.seat.ask(self._twisted(request), allowed_ms)

    def answer(self) -> Answer:
        answer, count = self.seat.answer(), self._requests
        # Every third, so that a game of two asks has both replaced.
        due = count <= _REQUESTS_WITH_STAGED_FAULTS and (count + self._index) % 3 == 1
        moved = isinstance(answer.reply, Move) and answer.reply.move is not None
        staged = self._twist is Twist.SUBSTITUTED_MOVE and due and moved
        return answer._replace(reply=_STAGED) if staged else answer

    def _twisted(self, message: Message) -> Message:
        if self._twist is Twist.UNKNOWN_TYPE:
            self.seat.tell(_UNKNOWN_MESSAGE)
        return message | _UNKNOWN_KEY if self._twist is Twist.UNKNOWN_KEY else message
