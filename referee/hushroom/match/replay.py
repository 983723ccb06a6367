"""A recorded game played over again, through the same match as a live one."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from hushroom.errors import InputError
from hushroom.match.match import Match, Setup, Step, play
from hushroom.match.record import GameRecord
from hushroom.match.seat import Answer, Seat, Wrapper
from hushroom_protocol import Message, Move
from hushroom_protocol.codec import copy_of
from hushroom_protocol.messages import Substitute


class DoesNotFit(ValueError):
    """The record's steps are not those that the game asks for."""


class NotRepeatable(InputError):
    def __str__(self) -> str:
        return (
            "The simulator plays a stored game differently now, so `replay`, `debug` and `audit` "
            "cannot use it. Its scores stand. Either its code has changed, or it depends on more "
            "than its seed, its settings and its players' answers, such as on the time."
        )


def as_sent(move: Any) -> Any:
    """A copy, as a record holds it: with lists for tuples, and Python's numbers for numpy's."""
    return move if type(move) in (int, str) else copy_of({"move": move})["move"]


class Exchange(NamedTuple):
    message: Message
    step: int | None = None
    """For an `act` or a `fault`."""
    move: Any = None
    """For an `act`, the move that was played: the referee's own if a `fault` follows."""


class Recording(NamedTuple):
    """A game, with all that it takes to play it again."""

    setup: Setup
    record: GameRecord
    unclocked: Collection[int] = ()
    """Seats that had no clock."""

    def transcript(self, seat: int) -> list[Exchange]:
        """Exactly what this seat was sent. Nothing, if it never connected."""
        return [exchange for _, exchange in self.transcripts([seat])]

    def transcripts(self, seats: Iterable[int]) -> Iterator[tuple[int, Exchange]]:
        """Several seats' from one pass over the game, in the order of its steps."""
        replay = Replay(self)
        sent: list[tuple[int, Message]] = []
        for seat in filter(self.record.first_ids.__getitem__, seats):
            replay.seats[seat] = Overheard(replay.seats[seat], seat, sent)
        for step in replay.steps():
            for seat, message in sent:
                number = None if message["type"] == "start" else step.number
                move = as_sent(step.moves[seat]) if message["type"] == "act" else None
                yield seat, Exchange(message, number, move)
            sent.clear()
        yield from ((seat, Exchange(message)) for seat, message in sent)


class Replay:
    """Any of its `seats` may be wrapped or replaced before `steps` is called."""

    def __init__(self, recording: Recording) -> None:
        setup, record, unclocked = recording
        self.match = Match(setup, record.deal, record.benched, vetted=False)
        self.state, self._scores = self.match.state, record.scores
        answers = _Answers(self.match, record)
        self.seats: dict[int, Seat] = {
            seat: _RecordedSeat(answers, seat, record.first_ids[seat], seat not in unclocked)
            for seat in self.match.players()
        }

    def steps(self) -> Iterator[Step]:
        """`state` is as each step found it, and is the finished game afterwards."""
        steps = play(self.match, self.seats)
        return self._checked(steps) if self.state._may_not_repeat else steps

    def _checked(self, steps: Iterator[Step]) -> Iterator[Step]:
        try:
            yield from steps
        except DoesNotFit:
            raise NotRepeatable from None
        if [*self.state.outcome().scores] != [*self._scores]:
            raise NotRepeatable


class _Answers:
    """Apart from the replay, so that no cycle keeps a finished game in memory."""

    def __init__(self, match: Match, record: GameRecord) -> None:
        self._match = match
        self._steps, self._times = enumerate(record.steps()), iter(record.times())
        self._faults = {(fault.step, fault.seat): fault for fault in record.faults}
        self._deaths = {(loss.step, loss.seat) for loss in record.losses if loss.dead}
        self._number = -1
        self._row: dict[int, tuple[Any, int]] = {}

    def answer_of(self, seat: int) -> Answer:
        while self._number < self._match.steps_played:
            self._read_step()
        move, time_us = self._row[seat]
        place = self._number, seat
        reply = self._faults.get(place) or self._reply(seat, move)
        return Answer(reply, time_us, place in self._deaths)

    def _reply(self, seat: int, move: Any) -> Move:
        """A substitute that was asked for is recorded as a move. It need not be a legal one."""
        state = self._match.state
        is_odd = state._grants_substitutes and (move is None or state.check(seat, move))
        if is_odd and move == as_sent(state.substitute(seat)[0]):
            return Substitute(0, None, None)
        return Move(0, move, None)

    def _read_step(self) -> None:
        self._number, moves = next(self._steps, (-1, []))
        times, pending = [*islice(self._times, len(moves))], self._match.state.pending()
        if self._number < 0:
            raise DoesNotFit("its moves end before the game does")
        if self._number == self._match.steps_played:
            if not len(pending) == len(moves) == len(times):
                raise DoesNotFit("its record is damaged")
            self._row = dict(zip(pending, zip(moves, times, strict=True), strict=True))


class _RecordedSeat:
    def __init__(self, answers: _Answers, seat: int, first_id: int, clocked: bool) -> None:
        self.next_id, self.clocked = first_id, clocked
        self._answers, self._seat = answers, seat

    def tell(self, message: Message) -> None:
        pass

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        pass

    def answer(self) -> Answer:
        return self._answers.answer_of(self._seat)


class Overheard(Wrapper):
    """It keeps copies, since a view may hold a list that the game goes on changing."""

    def __init__(self, seat: Seat, index: int, sent: list[tuple[int, Message]]) -> None:
        super().__init__(seat)
        self._index, self._sent = index, sent

    def tell(self, message: Message) -> None:
        self._sent.append((self._index, copy_of(message)))
        self.seat.tell(message)

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self._sent.append((self._index, copy_of(request)))
        self.seat.ask(request, allowed_ms)
