"""A job that gives one seat its recorded games again, with nobody else at the table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hushroom.match.conditions import Conditions
from hushroom.match.match import judge
from hushroom.match.record import Fault
from hushroom.match.replay import DoesNotFit, Recording, Replay
from hushroom.match.seat import Answer, Failure, Seat, Wrapper
from hushroom.running.jobs import Worker
from hushroom.seats.table import Player, Seating
from hushroom_protocol import Message

_SPARE_MS = 250


class Comparison(NamedTuple):
    """One request, answered then and now. Each answer is a move or a fault, never both."""

    turn: int
    ask: str
    recorded: Any
    recorded_fault: str | None
    move: Any
    fault: str | None

    @property
    def differs(self) -> bool:
        if self.fault and self.recorded_fault:
            return not self.recorded_fault.startswith(self.fault)
        return bool(self.fault or self.recorded_fault) or self.move != self.recorded


@dataclass
class RerunGame:
    answers: list[Comparison] = field(default_factory=list)
    """Up to the request at which the bot died, if it did."""
    died: bool = False
    score: float | None = None
    """The seat's, with its own `private_asks` and everything else as recorded."""


@dataclass(frozen=True)
class Rerun:
    player: Player
    conditions: Conditions
    recordings: Sequence[Recording]
    seat: int
    echo: bool = False
    forgiving: bool = False
    """For an audit, whose machine may be slower: the bot gets extra time, is spared the requests
    at which it died, and is launched again after a new death."""
    private_asks: Collection[str] = ()
    """These moves are played as the bot makes them now, and it is told how those fared: feedback
    on moves that it did not make would mislead an honest bot."""

    def run(self, worker: Worker) -> list[RerunGame]:
        games: list[RerunGame] = []
        label = self.recordings[-1].setup.label(self.seat) if self.recordings else ""
        with worker.table(Seating(self.conditions, [self.player], [label], self.echo)) as table:
            for recording in self.recordings:
                if recording.record.first_ids[self.seat] == 1:
                    table.clear()  # a bot that learns must forget just where it did
                games.append(self._play(recording, table.fill([0], recording.record.deal)[0]))
                deaths = sum(game.died for game in games)
                if deaths > self.forgiving or self._is_settled(games[-1]):
                    break
        return games

    def _play(self, recording: Recording, live: Seat) -> RerunGame:
        replay = Replay(recording)
        replay.seats[self.seat] = both = _Shadow(self, replay, live)
        try:
            for _ in replay.steps():
                if both.differed and self._is_settled(both.game):
                    return both.game
        except DoesNotFit:  # its private moves changed who acts
            if not both.differed:
                raise
        else:
            both.game.score = replay.state.outcome().scores[self.seat]
        return both.game

    def _is_settled(self, game: RerunGame) -> bool:
        """An audit has nothing more to learn once a move differs, unless it can be scored."""
        can_stop = self.forgiving and not self.private_asks
        return can_stop and any(each.differs and not each.recorded_fault for each in game.answers)


class _Shadow(Wrapper):
    """A recorded seat, whose messages also go to a live one."""

    def __init__(self, job: Rerun, replay: Replay, live: Seat) -> None:
        super().__init__(replay.seats[job.seat])
        self.game = RerunGame()
        self.differed = False
        self._job, self._state, self._live = job, replay.state, live

    def tell(self, message: Message) -> None:
        self._live.tell(message)

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        job, then = self._job, self.seat.answer()
        self._answer = then
        if job.forgiving and then.dead:
            return
        if not self.game.died:
            extra = job.forgiving and allowed_ms is not None
            self._live.ask(request, 2 * (allowed_ms or 0) + _SPARE_MS if extra else allowed_ms)
        elif not job.forgiving:
            return
        now = self._live.answer()
        failure = judge(self._state, job.seat, now)
        was_fault = isinstance(then.reply, Fault)
        sides = *_side(then, judge(self._state, job.seat, then)), *_side(now, failure)
        self.game.answers.append(both := Comparison(request["turn"], request["ask"], *sides))
        self.game.died |= now.dead
        self.differed |= both.differs and not was_fault
        if request["ask"] in job.private_asks and not was_fault:
            self._answer = then._replace(reply=now.reply)

    def answer(self) -> Answer:
        return self._answer


def _side(answer: Answer, failure: Failure | None) -> tuple[Any, str | None]:
    return (None, failure.text) if failure else (answer.reply.move, None)  # type: ignore[union-attr]
