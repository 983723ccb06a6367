"""A job that gives one seat its recorded games again, with nobody else at the table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hushroom.match.conditions import Conditions
from hushroom.match.match import judge
from hushroom.match.replay import DoesNotFit, Recording, Replay, as_sent
from hushroom.match.seat import Answer, Seat, Wrapper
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
    number: int
    seat: int
    recorded_score: float | None
    score: float | None = None
    """The seat's, with its own `private_asks` and everything else as recorded."""
    answers: list[Comparison] = field(default_factory=list)
    """Up to the request at which the bot died, if it did."""
    died: bool = False
    first_difference: int | None = None
    """The first turn on which it did not repeat one of its `moves`."""

    @property
    def moves(self) -> list[Comparison]:
        """The answers that were no fault in the recording."""
        return [each for each in self.answers if not each.recorded_fault]

    @property
    def new_fault(self) -> str | None:
        return next((each.fault for each in self.moves if each.fault), None)


@dataclass(frozen=True)
class Rerun:
    player: Player
    conditions: Conditions
    recordings: Mapping[int, Recording]
    """By the games' numbers, in the order of play."""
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
        labels = [each.setup.label(self.seat) for each in self.recordings.values()][:1]
        with worker.table(Seating(self.conditions, [self.player], labels, self.echo)) as table:
            for number, recording in self.recordings.items():
                record = recording.record
                if record.first_ids[self.seat] == 1:
                    table.clear()  # a bot that learns must forget just where it did
                games.append(game := RerunGame(number, self.seat, record.scores[self.seat]))
                self._play(game, Replay(recording), table.fill([0], record.deal)[0])
                if sum(each.died for each in games) > self.forgiving or self._is_settled(game):
                    break
        return games

    def _play(self, game: RerunGame, replay: Replay, live: Seat) -> None:
        replay.seats[self.seat] = _Shadow(self, game, replay, live)
        try:
            if not any(self._is_settled(game) for _ in replay.steps()):
                game.score = as_sent(replay.state.outcome().scores[self.seat])
        except DoesNotFit:  # its private moves changed who acts
            if game.first_difference is None:
                raise

    def _is_settled(self, game: RerunGame) -> bool:
        """An audit has nothing more to learn once a move differs, unless it can be scored."""
        return self.forgiving and not self.private_asks and game.first_difference is not None


class _Shadow(Wrapper):
    """A recorded seat, whose messages also go to a live one."""

    def __init__(self, job: Rerun, game: RerunGame, replay: Replay, live: Seat) -> None:
        super().__init__(replay.seats[job.seat])
        self._job, self._game, self._state, self._live = job, game, replay.state, live

    def tell(self, message: Message) -> None:
        self._live.tell(message)

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        job, game, then = self._job, self._game, self.seat.answer()
        self._answer = then
        if then.dead if job.forgiving else game.died:
            return
        if not game.died:
            extra = job.forgiving and allowed_ms is not None
            self._live.ask(request, 2 * (allowed_ms or 0) + _SPARE_MS if extra else allowed_ms)
        now, ask = self._live.answer(), request.get("ask", "")
        both = Comparison(request["turn"], ask, *self._side(then), *self._side(now))
        game.answers.append(both)
        game.died |= now.dead
        if not both.recorded_fault:
            if both.differs and game.first_difference is None:
                game.first_difference = both.turn
            if both.ask in job.private_asks:
                self._answer = then._replace(reply=now.reply)

    def answer(self) -> Answer:
        return self._answer

    def _side(self, answer: Answer) -> tuple[Any, str | None]:
        if failure := judge(self._state, self._job.seat, answer):
            return None, failure.text
        move = answer.reply.move  # type: ignore[union-attr]
        return as_sent(self._state.substitute(self._job.seat)[0] if move is None else move), None
