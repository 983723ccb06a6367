"""A stored game played over again: its states, and the messages that each seat was sent."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from hushroom.games import State
from hushroom.games.chance import deal_chance, seat_seed
from hushroom.games.state import advance
from hushroom.match.conditions import Allowance
from hushroom.match.record import Fault
from hushroom.results.reader import Results, StoredGame
from hushroom_protocol import Message, messages


class Step(NamedTuple):
    number: int
    moves: dict[int, Any]
    """As they were played, substitutes included. They have yet to be applied."""
    times_us: dict[int, int]
    faults: dict[int, Fault]


class Replay:
    """`state` is as each step found it while `steps` runs, and is the finished game afterwards."""

    def __init__(self, results: Results, game: StoredGame) -> None:
        self._record = game.record
        self.state: State = results.game.begin(
            game.lineup, deal_chance(results.seed, game.record.deal)
        )
        if game.record.benched:
            self.state.lose(game.record.benched)

    def steps(self) -> Iterator[Step]:
        record, times = self._record, iter(self._record.times())
        faults: dict[int, dict[int, Fault]] = {}
        for fault in record.faults:
            faults.setdefault(fault.step, {})[fault.seat] = fault
        for number, played in enumerate(record.steps()):
            pending = self.state.pending()
            moves = dict(zip(pending, played, strict=True))
            yield Step(
                number, moves, dict(zip(pending, times, strict=False)), faults.get(number, {})
            )
            advance(self.state, moves, [loss.seat for loss in record.losses if loss.step == number])


class Exchange(NamedTuple):
    message: Message
    step: int | None = None
    """For an `act` or a `fault`."""
    move: Any = None
    """For an `act`, the move that was played: the referee's own if a `fault` follows."""


def transcript(
    results: Results, game: StoredGame, seat: int, replay: Replay | None = None
) -> Iterator[Exchange]:
    """Exactly what this seat was sent in this game. Nothing, if it never connected.

    A caller that wants to watch the state gives its own unused `replay`.
    """
    return (exchange for _, exchange in transcripts(results, game, [seat], replay))


def transcripts(
    results: Results, game: StoredGame, seats: Iterable[int], replay: Replay | None = None
) -> Iterator[tuple[int, Exchange]]:
    """Several seats' transcripts from one pass over the game, in the order of its steps."""
    record = game.record
    request_ids = {seat: record.first_ids[seat] for seat in seats if record.first_ids[seat]}
    if not request_ids:
        return
    replay = replay or Replay(results, game)
    state, name = replay.state, results.game.name
    allowances = {seat: _allowance(results, game, seat) for seat in request_ids}
    for seat, allowance in allowances.items():
        own_seed = seat_seed(results.seed, record.deal, seat)
        view = state.start_view(seat)
        yield seat, Exchange(messages.start(name, own_seed, allowance.move_ms, view))
    losses = {loss.seat: loss for loss in record.losses}
    for step in replay.steps():
        for seat, allowance in allowances.items():
            if seat not in step.moves or (seat in losses and step.number > losses[seat].step):
                continue
            request_id = request_ids[seat]
            request = messages.act(request_id, state.turn, allowance.next_ms, state.act_view(seat))
            yield seat, Exchange(request, step.number, step.moves[seat])
            if fault := step.faults.get(seat):
                told = messages.fault(request_id, fault.kind, fault.message)
                yield seat, Exchange(told, step.number)
            allowance.spend(step.times_us[seat])
            request_ids[seat] += 1
    for seat in request_ids:
        if not (seat in losses and losses[seat].dead):
            view = state.end_view(seat)
            yield seat, Exchange(messages.end(record.outcome, record.scores[seat], view))


def _allowance(results: Results, game: StoredGame, seat: int) -> Allowance:
    by_hand = game.batch.bots[game.lineup.sides[seat]] == "external"
    clocked = not by_hand or results.meta("settings").get("external_clock", False)
    return Allowance(results.conditions, clocked=clocked)
