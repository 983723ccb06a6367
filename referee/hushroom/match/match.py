"""One game. A bot's fault is data here; only the referee's own errors are raised."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hushroom.games import Lineup, Outcome, State, View
from hushroom.games.chance import deal_chance, seat_seed
from hushroom.games.registry import find_game
from hushroom.games.state import advance
from hushroom.match import vetting
from hushroom.match.conditions import Allowance, Conditions
from hushroom.match.record import Fault, GameRecord, Loss, Recorder, Thinking, measures_of
from hushroom.match.seat import Answer, Failure, Seat
from hushroom.text import sentence
from hushroom_protocol import Message, Move, messages

_LONGEST_ERROR = 600

_NO_SUBSTITUTE = Failure(
    "illegal", "left its move to the referee, which this game counts as a fault"
)


@dataclass(frozen=True)
class Setup:
    """All that fixes a game, but for its deal and its players."""

    game: str
    lineup: Lineup
    seed: str
    conditions: Conditions
    stand_ins: Collection[int] = ()
    """Seats with no bot. The referee plays its substitute moves for them."""
    graded: Collection[str] = ()
    """Teams that must gain nothing by asking for a substitute: for them it is a fault wherever
    faults can cost a seat. Elsewhere a fault would bring the same move at no cost."""

    def label(self, seat: int) -> str:
        return f"{self.lineup.team_at(seat)} ({find_game(self.game).seat_name(seat)})"


class Step(NamedTuple):
    """One round of requests that has been ruled on, and has yet to be applied."""

    number: int
    moves: dict[int, Any]
    """For every pending seat, substitutes included."""
    answers: Mapping[int, Answer]
    """Of the seats that were asked."""
    faults: dict[int, Fault]

    def time_us(self, seat: int) -> int:
        return self.answers[seat].time_us if seat in self.answers else 0


def judge(state: State | None, seat: int, answer: Answer) -> Failure | None:
    """What is wrong with an answer, if anything. Without the state, any move passes."""
    reply = answer.reply
    if not isinstance(reply, Move):
        return reply if isinstance(reply, Failure) else Failure(reply.kind, reply.message)
    if reply.move is None:
        if isinstance(reply, messages.Substitute) and (state is None or state._grants_substitutes):
            return None
        reason = f": {reply.error[:_LONGEST_ERROR]}" if reply.error else " by sending nil"
        return Failure("illegal", f"gave up its move{reason}")
    problem = None if state is None else state.check(seat, reply.move)
    return None if problem is None else Failure("illegal", problem)


class Match:
    """It makes every message, and rules on every answer. `play` carries them to and fro."""

    def __init__(
        self, setup: Setup, deal: int, benched: Sequence[int] = (), *, vetted: bool = True
    ) -> None:
        """Benched seats start the game lost. A stored game is not `vetted`, so that it opens."""
        self.setup, self.deal, self._vetted = setup, deal, vetted
        self._views: dict[int, Any] = {}
        self.state = find_game(setup.game).begin(setup.lineup, deal_chance(setup.seed, deal))
        self.steps_played = 0
        self._benched, self._sides = benched, setup.lineup.sides
        self._out = {*benched, *setup.stand_ins}
        self._just_lost: list[int] = []
        self._allowances: dict[int, Allowance] = {}
        self._first_ids = [0] * len(self._sides)
        self._next_ids = [0] * len(self._sides)
        self._fault_counts = [0] * len(self._sides)
        self._faults: list[Fault] = []
        self._losses: dict[int, Loss] = {}
        self._thinking = [[0, 0, 0] for _ in setup.lineup.teams]
        self._recorder = Recorder()
        if benched:
            self.state.lose(benched)

    def players(self) -> list[int]:
        """The seats that need a bot."""
        seats = range(len(self._sides)) if self.state.pending() else ()
        return [seat for seat in seats if seat not in self._out]

    def start(self, seat: int, first_id: int, *, clocked: bool) -> Message:
        self._first_ids[seat], self._next_ids[seat] = first_id, first_id or 1
        self._allowances[seat] = allowance = Allowance(self.setup.conditions, clocked=clocked)
        own_seed = seat_seed(self.setup.seed, self.deal, seat)
        view = self._vet("start_view", self.state.start_view(seat))
        return messages.start(self.setup.game, own_seed, allowance.move_ms, view)

    def to_ask(self, pending: Sequence[int]) -> Sequence[int]:
        return [seat for seat in pending if seat not in self._out] if self._out else pending

    def request(self, seat: int) -> Message:
        state, time_ms = self.state, self._allowances[seat].next_ms
        is_first = seat not in self._views
        self._views[seat] = view = state.act_view(seat)
        if is_first or type(view) is not dict:
            self.vet_request(seat)
        return messages.act(self._next_ids[seat], state.turn, time_ms, view)

    def vet_request(self, seat: int) -> None:
        """Raises GameMistake if the seat's latest was not fit to send."""
        self._vet("act_view", self._views[seat])

    def rule(self, answers: Mapping[int, Answer]) -> Step:
        """Judge and record the answers of all the seats that were to be asked."""
        state, record_time = self.state, self._recorder.times.append
        moves: dict[int, Any] = {}
        faults: dict[int, Fault] = {}
        for seat in state.pending():
            if (answer := answers.get(seat)) is None:
                moves[seat] = self._substitute(seat)[0]
                record_time(0)
                continue
            if failure := judge(state, seat, answer):
                moves[seat], faults[seat] = self._penalise(seat, failure, answer)
            elif (move := answer.reply.move) is not None:  # type: ignore[union-attr]
                moves[seat] = move
            elif state.max_faults and self.setup.lineup.team_at(seat) in self.setup.graded:
                moves[seat], faults[seat] = self._penalise(seat, _NO_SUBSTITUTE, answer)
            else:
                moves[seat] = self._substitute(seat)[0]
            self._next_ids[seat] += 1
            time_us, thinking = answer.time_us, self._thinking[self._sides[seat]]
            self._allowances[seat].spend(time_us)
            record_time(time_us)
            thinking[0] += 1
            thinking[1] += time_us
            if time_us > thinking[2]:
                thinking[2] = time_us
        try:
            self._recorder.add_step([*moves.values()])
        except TypeError:
            for move in moves.values():
                vetting.vet_value("substitute()[0]", move)
            raise
        return Step(self.steps_played, moves, answers, faults)

    def notice_of(self, fault: Fault) -> Message:
        return messages.fault(self._next_ids[fault.seat] - 1, fault.kind, fault.message)

    def apply(self, step: Step) -> None:
        lost, self._just_lost = self._just_lost, []
        advance(self.state, step.moves, lost)
        self.steps_played += 1

    def ends(self) -> Iterator[tuple[int, Message]]:
        """For each seat that is still alive."""
        outcome = self.outcome()
        for seat in self._allowances:
            if not (seat in self._losses and self._losses[seat].dead):
                view = self._vet("end_view", self.state.end_view(seat))
                yield seat, messages.end(outcome.name, outcome.scores[seat], view)

    def outcome(self) -> Outcome:
        outcome = self.state.outcome()
        return vetting.vetted_outcome(outcome, len(self._sides)) if self._vetted else outcome

    def record(self) -> GameRecord:
        """Of a game that is over."""
        outcome = self.outcome()
        return GameRecord(
            self.deal,
            outcome.name,
            list(outcome.scores),
            self._faults,
            [*self._losses.values()],
            self._benched,
            self._first_ids,
            [Thinking(*side) for side in self._thinking],
            *self._recorder.packed(),
            measures_of(self.state, len(self._sides)),
        )

    def _vet(self, method: str, view: View) -> View:
        if self._vetted:
            vetting.vet_view(method, view)
        return view

    def _substitute(self, seat: int) -> tuple[Any, str]:
        return vetting.vetted_substitute(self.state.substitute(seat))

    def _penalise(self, seat: int, failure: Failure, answer: Answer) -> tuple[Any, Fault]:
        """Returns the move to play instead, and the fault."""
        self.vet_request(seat)
        vetting.vet_reason(failure.text)
        move, consequence = self._substitute(seat)
        seat, turn = int(seat), int(self.state.turn)  # they may be numpy's
        self._fault_counts[seat] += 1
        if answer.dead or self._fault_counts[seat] == self.state.max_faults:
            why = "The" if answer.dead else f"That makes {self.state.max_faults} faults, so the"
            consequence = f"{why} seat is out of this game."
            self._out.add(seat)
            self._just_lost.append(seat)
            self._losses[seat] = Loss(self.steps_played, seat, answer.dead)
        ruled = isinstance(answer.reply, Fault)
        text = failure.text if ruled else f"{sentence(failure.text)} {consequence}"
        self._faults.append(Fault(self.steps_played, turn, seat, failure.kind, text))
        return move, self._faults[-1]


def play(match: Match, seats: Mapping[int, Seat]) -> Iterator[Step]:
    """The one loop, for any kind of seat. The state is as each step found it while it is yielded.

    The caller may leave the game unfinished, or end it there with `State.stop`.
    """
    return filter(None, play_with_pauses(match, seats))


def play_with_pauses(match: Match, seats: Mapping[int, Seat]) -> Iterator[Step | None]:
    """It also yields None once a step's seats are asked, so that the caller can answer for them."""
    for index, seat in seats.items():
        seat.tell(match.start(index, seat.next_id, clocked=seat.clocked))
    state = match.state
    while pending := state.pending():
        asked = match.to_ask(pending)
        for index in asked:
            request = match.request(index)
            try:
                seats[index].ask(request, request["time_ms"])
            except (TypeError, ValueError, OverflowError):
                match.vet_request(index)
                raise
        yield None
        step = match.rule({index: seats[index].answer() for index in asked})
        for index, fault in step.faults.items():
            seats[index].tell(match.notice_of(fault))
        yield step
        if state.pending():
            match.apply(step)
    for index, message in match.ends():
        seats[index].tell(message)
