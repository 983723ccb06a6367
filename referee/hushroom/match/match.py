"""One game at a table. A bot's fault is data here; only the referee's own errors are raised."""

import time
from collections.abc import Collection, Sequence
from typing import Any

from hushroom.games import Game, Lineup
from hushroom.games.chance import deal_chance, seat_seed
from hushroom.games.state import advance
from hushroom.match.conditions import Allowance
from hushroom.match.record import Failure, Fault, GameRecord, Loss, Recorder, Thinking
from hushroom.seats.table import Table
from hushroom.text import sentence
from hushroom_protocol import Move, messages

_LONGEST_ERROR = 600
_STATUS_SECONDS = 0.5


class Match:
    """A subclass may wrap `play_step` and `charge`, and read `state` and `step` there."""

    def __init__(
        self,
        game: Game,
        lineup: Lineup,
        seed: str,
        deal: int,
        benched: Sequence[int] = (),
        stand_ins: Collection[int] = (),
    ) -> None:
        """Benched seats start the game lost. The referee plays stand-ins with substitute moves."""
        self.play_seconds = 0.0
        self._game, self._lineup, self._seed, self.deal = game, lineup, seed, deal
        self._benched = benched
        self._lost = {*benched, *stand_ins}
        self._allowances: dict[int, Allowance] = {}
        self._recorder = Recorder()
        self._faults: list[Fault] = []
        self._losses: list[Loss] = []
        self._fault_counts = [0] * len(lineup.sides)
        self._side_times: list[list[int]] = [[0, 0, 0] for _ in lineup.teams]
        self.step = 0

    def play(self, table: Table) -> GameRecord:
        began = time.perf_counter()
        self._table = table
        self.state = state = self._game.begin(self._lineup, deal_chance(self._seed, self.deal))
        if self._benched:
            state.lose(self._benched)
        size = len(self._lineup.sides)
        playing = set(range(size)) - self._lost if state.pending() else set()
        before_launch = time.perf_counter()
        table.fill(playing, self.deal)
        began += time.perf_counter() - before_launch
        first_ids = [0] * size
        for index, seat in table.seats.items():
            first_ids[index] = seat.request_id + 1 if seat.greeted else 0
            self._allowances[index] = allowance = Allowance(table.conditions, clocked=seat.clocked)
            own_seed = seat_seed(self._seed, self.deal, index)
            view = state.start_view(index)
            seat.new_game()
            seat.tell(messages.start(self._game.name, own_seed, allowance.move_ms, view))

        status_due = time.perf_counter() + _STATUS_SECONDS
        while pending := state.pending():
            self.play_step(pending)
            if len(pending) > 4 and time.perf_counter() > status_due:
                table.host.tell("status", "", f"deal {self.deal}, turn {state.turn}")
                status_due = time.perf_counter() + _STATUS_SECONDS

        outcome = state.outcome()
        for index, seat in table.seats.items():
            if not seat.dead:
                seat.tell(messages.end(outcome.name, outcome.scores[index], state.end_view(index)))
        record = GameRecord(
            self.deal,
            outcome.name,
            list(outcome.scores),
            self._faults,
            self._losses,
            self._benched,
            first_ids,
            [Thinking(*times) for times in self._side_times],
            *self._recorder.packed(),
        )
        self.play_seconds = time.perf_counter() - began
        return record

    def play_step(self, pending: Sequence[int]) -> None:
        state, seats, allowances, out = self.state, self._table.seats, self._allowances, self._lost
        for index in pending:
            if index not in out:
                seat, time_ms = seats[index], allowances[index].next_ms
                view = state.act_view(index)
                seat.ask(messages.act(seat.request_id + 1, state.turn, time_ms, view), time_ms)
        self._table.wait()

        moves: dict[int, Any] = {}
        lost: list[int] = []
        record_time, sides = self._recorder.times.append, self._lineup.sides
        for index in pending:
            if index in out:
                moves[index] = state.substitute(index)[0]
                record_time(0)
                continue
            seat = seats[index]
            answer, charged = seat.answer, seat.charged_us
            if type(answer) is Move and answer.move is not None:
                problem = state.check(index, answer.move)
                if problem is None:
                    moves[index] = answer.move
                else:
                    moves[index] = self.charge(index, Failure("illegal", problem), lost)
            else:
                moves[index] = self.charge(index, failure_of(answer), lost)
            allowances[index].spend(charged)
            record_time(charged)
            times = self._side_times[sides[index]]
            times[0] += 1
            times[1] += charged
            if charged > times[2]:
                times[2] = charged
        self._recorder.add_step([*moves.values()])
        advance(state, moves, lost)
        self.step += 1

    def charge(self, index: int, failure: Failure, lost: list[int]) -> Any:
        """Record a fault and tell its seat. Returns the move to play instead."""
        state, table, seat = self.state, self._table, self._table.seats[index]
        move, consequence = state.substitute(index)
        self._fault_counts[index] += 1
        if seat.dead:
            consequence = "The seat is out of this game."
        elif self._fault_counts[index] == state.max_faults:
            consequence = f"That makes {state.max_faults} faults, so the seat is out of this game."
        if seat.dead or self._fault_counts[index] == state.max_faults:
            lost.append(index)
            self._lost.add(index)
            self._losses.append(Loss(self.step, index, seat.dead))
        text = f"{sentence(failure.text)} {consequence}"
        self._faults.append(Fault(self.step, state.turn, index, failure.kind, text))
        seat.tell(messages.fault(seat.request_id, failure.kind, text))
        seat.link.flush()
        if table.echo:
            where = f"deal {self.deal}, turn {state.turn}"
            table.host.tell("fault", table.labels[index], f"{where}: {text}")
        return move


def failure_of(answer: Move | Failure) -> Failure:
    if isinstance(answer, Failure):
        return answer
    reason = f": {answer.error[:_LONGEST_ERROR]}" if answer.error else " by sending nil"
    return Failure("illegal", f"gave up its move{reason}")
