"""A job that gives one seat its stored games again, with nobody else at the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from hushroom.isolation.launch import Program
from hushroom.match.conditions import Conditions
from hushroom.match.record import Failure
from hushroom.results.reader import Results, StoredGame, open_results
from hushroom.results.transcript import Replay, Step, transcript
from hushroom.seats.table import Host, Table
from hushroom_protocol import Message, Move, messages

MOST_DEATHS = 2
_SPARE_MS = 250


class Repeat(NamedTuple):
    """How one seat played one game alone."""

    game: int
    seat: int
    moves: int
    first_difference: int | None
    """The turn."""
    recorded: float | None
    replayed: float | None
    """The seat's score with its replayed private moves, and everything else as recorded."""
    failure: str | None
    """The first fault that the stored game does not have."""


@dataclass(frozen=True)
class Alone:
    path: Path
    program: Program
    game_ids: Sequence[int]
    seat: int

    def run(self, host: Host) -> list[Repeat]:
        repeats, deaths = [], 0
        with (
            open_results(self.path) as results,
            Table(host, lenient(results.conditions), [self.program], [""]) as table,
        ):
            for game in map(results.stored_game, self.game_ids):
                first_id = game.record.first_ids[self.seat]
                if first_id == 0:
                    continue
                if first_id == 1:  # a bot that learns must forget just where it did
                    table.dismiss(list(table.seats))
                table.fill([0], game.record.deal)
                repeats.append(_Rerun(results, game, self.seat, table).play())
                deaths += table.seats[0].dead
                nothing_to_score = repeats[-1].first_difference and not results.game.private_asks
                if deaths == MOST_DEATHS or nothing_to_score:
                    break
        return repeats


def lenient(conditions: Conditions) -> Conditions:
    """An audit's machine may be slower, and it leaves seats other gaps between their moves."""
    return replace(
        conditions,
        startup_time=3 * conditions.startup_time,
        out_of_turn_time=100 * conditions.out_of_turn_time,
    )


class _Rerun(Replay):
    """Public moves stay as recorded. Private ones are the replayed seat's, and it is told how
    those fared: feedback on moves that it did not make would mislead an honest bot."""

    def __init__(self, results: Results, game: StoredGame, seat: int, table: Table) -> None:
        super().__init__(results, game)
        self._results, self._game, self._index, self._table = results, game, seat, table
        self._seat = table.seats[0]
        self._moves = 0
        self._first_difference: int | None = None
        self._failure: str | None = None

    def steps(self) -> Iterator[Step]:
        for step in super().steps():
            self._step = step
            yield step

    def play(self) -> Repeat:
        recorded = self._game.record.scores[self._index]
        replayed = recorded
        self._seat.new_game()
        try:
            for message, _, _ in transcript(self._results, self._game, self._index, self):
                if message["type"] == "act":
                    self._act(message)
                elif message["type"] == "end":
                    replayed = self.state.outcome().scores[self._index]
                    self._seat.tell(message | {"score": replayed})
                else:
                    self._seat.tell(message)
                if self._first_difference and not self._results.game.private_asks:
                    break
        except ValueError:  # its private moves changed who acts, so the record no longer fits
            if self._first_difference is None:
                raise
            replayed = None
        facts = self._moves, self._first_difference, recorded, replayed, self._failure
        return Repeat(self._game.id, self._index, *facts)

    def _act(self, request: Message) -> None:
        step, index, seat = self._step, self._index, self._seat
        if (step.number, index, True) in self._game.record.losses:
            return  # it died here, and need not do so again
        if not seat.dead:
            seat.request_id = request["id"] - 1
            seat.ask(request, 2 * request["time_ms"] + _SPARE_MS)
            self._table.wait()
        if index in step.faults:
            return
        self._moves += 1
        move, failure = self._answer()
        if failure or move != step.moves[index]:
            self._first_difference = self._first_difference or self.state.turn
        if failure:
            self._failure = self._failure or failure.text
        if request["ask"] in self._results.game.private_asks:
            if failure:
                move, consequence = self.state.substitute(index)
                text = f"{failure.text}. {consequence}"
                seat.tell(messages.fault(request["id"], failure.kind, text))
            step.moves[index] = move

    def _answer(self) -> tuple[Any, Failure | None]:
        answer = self._seat.answer
        if not isinstance(answer, Move):
            return None, answer
        if answer.move is None:
            return None, Failure("illegal", f"gave up its move: {(answer.error or 'nil')[:200]}")
        problem = self.state.check(self._index, answer.move)
        return answer.move, Failure("illegal", problem) if problem else None
