"""One stored game as the data that the viewer plays."""

import base64
import gzip
from collections.abc import Iterable
from itertools import islice
from typing import Any

from hushroom.games.presentation import Presentation, page_json
from hushroom.match.replay import Replay
from hushroom.results.reader import Results, StoredGame


def replay_data(
    results: Results, game: StoredGame, presentation: Presentation, most_steps: int
) -> dict[str, Any]:
    """The truth and each seat's messages are packed apart, so a big room opens one at a time."""
    record, lineup = game.record, game.lineup
    replay = Replay(results.recording(game))
    opening = page_json(presentation.opening(replay.state))
    turns, frames, steps = [], [], replay.steps()
    for step in islice(steps, most_steps):
        turns.append(replay.state.turn)
        frames.append(page_json(presentation.frame(replay.state, step.moves)))
    whole = next(steps, None) is None
    losses = {(loss.step, loss.seat) for loss in record.losses}
    faults = [
        page_json(fault._asdict() | {"out": (fault.step, fault.seat) in losses})
        for fault in record.faults
        if fault.step < most_steps
    ]
    return {
        "teams": lineup.teams,
        "sides": lineup.sides,
        "seatNames": [results.game.seat_name(seat) for seat in range(len(lineup.sides))],
        "outcome": record.outcome,
        "benched": record.benched,
        "turns": turns,
        "whole": whole,
        "truth": _packed([opening, _list(frames), _list(faults)]),
        "seats": [_packed(sent) for sent in _messages(results, game, most_steps)],
    }


def _messages(results: Results, game: StoredGame, most_steps: int) -> list[list[str]]:
    """For each seat, rows of [step, message], and then the move if the seat itself made it."""
    seats = range(len(game.lineup.sides))
    faulted = {(fault.step, fault.seat) for fault in game.record.faults}
    sent: list[list[str]] = [[] for _ in seats]
    for seat, (message, step, move) in results.recording(game).transcripts(seats):
        if step is not None and step > most_steps:  # the next request tells how the last move went
            break
        own_move = message["type"] == "act" and (step, seat) not in faulted
        sent[seat].append(page_json([step, message, move] if own_move else [step, message]))
    return sent


def _list(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def _packed(items: Iterable[str]) -> str:
    return base64.b64encode(gzip.compress(_list(items).encode(), 6, mtime=0)).decode()
