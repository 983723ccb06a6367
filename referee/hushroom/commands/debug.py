"""One seat of stored games, played over again and held against the record."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hushroom.games import State
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.match import failure_of
from hushroom.match.record import Failure
from hushroom.results.reader import Results, StoredGame
from hushroom.results.transcript import Replay, Step, transcript
from hushroom.running.jobs import seat_label
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, in_order
from hushroom.running.solo import Reply, Solo
from hushroom.seats.external import External


class Change(NamedTuple):
    """A request that went another way. Each side has a move or a fault, never both."""

    number: int
    turn: int
    ask: str
    recorded: Any
    recorded_fault: str | None
    move: Any
    fault: str | None


class Rerun(NamedTuple):
    requests: int
    sent: int
    """Fewer than the requests if the bot died."""
    faults: int
    changes: list[Change]


def earlier_games(results: Results, game: StoredGame, seat: int) -> list[StoredGame]:
    """What this seat's process played before this game, in order. A batch is stored in one run."""
    games = [game]
    while games[-1].record.first_ids[seat] > 1:
        games.append(results.stored_game(games[-1].id - 1))
    return games[:0:-1]


def rerun_seat(
    results: Results,
    games: Sequence[StoredGame],
    seat: int,
    program: Program | External,
    workspace: Workspace,
    observer: Observer,
) -> Rerun:
    messages = [each.message for game in games for each in transcript(results, game, seat)]
    label = seat_label(results.game, games[-1].lineup, seat)
    job = Solo(program, results.conditions, messages, label, echo=True)
    with LocalPool(workspace, 1, observer.hear) as pool:
        [((replies, _), _)] = in_order(pool, [job])
    changes, faults = [], 0
    for reply, (game, state, step) in zip(replies, _positions(results, games, seat), strict=False):
        failure, before = _judge(state, seat, reply), step.faults.get(seat)
        faults += failure is not None
        if failure and before and before.message.startswith(failure.text):
            continue
        if failure or before or reply.move != step.moves[seat]:
            then = (None, before.message) if before else (step.moves[seat], None)
            now = (None, failure.text) if failure else (reply.move, None)
            changes.append(Change(game.id, state.turn, state.act_view(seat)["ask"], *then, *now))
    requests = sum(message["type"] == "act" for message in messages)
    return Rerun(requests, len(replies), faults, changes)


def _positions(
    results: Results, games: Sequence[StoredGame], seat: int
) -> Iterator[tuple[StoredGame, State, Step]]:
    """One for each request that the seat was sent."""
    for game in games:
        replay = Replay(results, game)
        last = min((loss.step for loss in game.record.losses if loss.seat == seat), default=None)
        for step in replay.steps():
            if seat in step.moves and (last is None or step.number <= last):
                yield game, replay.state, step


def _judge(state: State, seat: int, reply: Reply) -> Failure | None:
    if reply.move is None:
        return failure_of(reply.answer)
    problem = state.check(seat, reply.move)
    return Failure("illegal", problem) if problem else None
