"""The job that plays one case: ordinary games first, and then games with a twist."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from hushroom.games import Case, Game
from hushroom.games.registry import find_game
from hushroom.isolation.launch import Program
from hushroom.isolation.output import Log
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match
from hushroom.match.record import Failure
from hushroom.running.solo import Reply
from hushroom.seats.seat import Seat, Surroundings
from hushroom.seats.table import Host, Table
from hushroom_protocol import Message, Move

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


class Slip(NamedTuple):
    """A fault that the bot really made."""

    seat: int
    turn: int
    failure: Failure


@dataclass
class Script:
    """One seat's side of one game."""

    messages: list[Message] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)

    @property
    def requests(self) -> list[Message]:
        return [message for message in self.messages if message["type"] == "act"]


class Round(NamedTuple):
    deal: int
    twist: Twist
    finished: bool
    slips: list[Slip]
    scripts: dict[int, Script]


class Rehearsed(NamedTuple):
    rounds: list[Round]
    """They stop at the first that has a fault, or is not finished."""
    outputs: dict[int, str]


@dataclass(frozen=True)
class Rehearsal:
    game: str
    case: Case
    program: Program
    conditions: Conditions
    seed: str
    deals: Sequence[tuple[int, Twist]]

    def run(self, host: Host) -> Rehearsed:
        game, size = find_game(self.game), len(self.case.lineup.sides)
        rounds = []
        with _Stage(host, self.conditions, [self.program] * size, [""] * size) as stage:
            for deal, twist in self.deals:
                rounds.append(_Scene(game, self.case, self.seed, deal).rehearse(stage, twist))
                if rounds[-1].slips or not rounds[-1].finished:
                    break
        return Rehearsed(rounds, {log.seat: log.text for log in stage.logs})


class _WatchedSeat(Seat):
    """Keeps a script of its game, and adds the twist to what it sends."""

    def __init__(self, surroundings: Surroundings, log: Log) -> None:
        super().__init__(surroundings, log)
        self.twist = Twist.NONE
        self.script = Script()

    def tell(self, message: Message) -> None:
        if message["type"] != "bye":
            message = self._twisted(message)
        super().tell(message)

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        super().ask(self._twisted(request), allowed_ms)

    def _twisted(self, message: Message) -> Message:
        self.script.messages.append(message)
        if self.twist is Twist.UNKNOWN_TYPE:
            super().tell(_UNKNOWN_MESSAGE)
        return message | _UNKNOWN_KEY if self.twist is Twist.UNKNOWN_KEY else message


class _Stage(Table):
    seat_class = _WatchedSeat

    def watched(self) -> dict[int, _WatchedSeat]:
        return {i: seat for i, seat in sorted(self.seats.items()) if isinstance(seat, _WatchedSeat)}

    def wait(self, asked_at: dict[Seat, int] | None = None) -> None:
        super().wait(asked_at)
        for index, seat in self.watched().items():
            replies = seat.script.replies
            if len(replies) == len(seat.script.requests):
                continue
            replies.append(Reply(seat.answer, seat.charged_us))
            # Every third, so that a game of two asks has both replaced.
            due = len(replies) <= _REQUESTS_WITH_STAGED_FAULTS and (len(replies) + index) % 3 == 1
            moved = isinstance(seat.answer, Move) and seat.answer.move is not None
            if seat.twist is Twist.SUBSTITUTED_MOVE and due and moved:
                seat.answer = _STAGED


class _Enough(Exception):
    """The rest of this game would only cost time."""


class _Scene(Match):
    def __init__(self, game: Game, case: Case, seed: str, deal: int) -> None:
        super().__init__(game, case.lineup, seed, deal, stand_ins=case.stand_ins)
        self._own_seats = set(range(len(case.lineup.sides))) - set(case.stand_ins)
        self._slips: list[Slip] = []

    def rehearse(self, stage: _Stage, twist: Twist) -> Round:
        stage.fill(self._own_seats, self.deal)
        for seat in stage.watched().values():
            seat.twist, seat.script = twist, Script()
        scripts = {index: seat.script for index, seat in stage.watched().items()}
        self._deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            self.play(stage)
        except _Enough:
            return Round(self.deal, twist, False, self._slips, scripts)
        return Round(self.deal, twist, True, self._slips, scripts)

    def play_step(self, pending: Sequence[int]) -> None:
        timed_out = any(slip.failure.kind == "timeout" for slip in self._slips)
        if timed_out or time.monotonic() > self._deadline:
            raise _Enough
        super().play_step(pending)

    def charge(self, index: int, failure: Failure, lost: list[int]) -> Any:
        if failure is not _STAGED:
            self._slips.append(Slip(index, self.state.turn, failure))
        return super().charge(index, failure, lost)
