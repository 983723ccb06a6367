"""A stored game in words."""

import json
from collections.abc import Iterator, Sequence

from hushroom.games import Lineup
from hushroom.match.record import side_scores
from hushroom.match.replay import Replay
from hushroom.results.reader import Results, StoredGame
from hushroom.text import one_line


def result_line(lineup: Lineup, outcome: str, of_seats: Sequence[float | None]) -> str:
    scores = side_scores(lineup, of_seats).items()
    listed = ", ".join(f"{team} {'unscored' if s is None else f'{s:g}'}" for team, s in scores)
    return one_line(f"{outcome}: {listed}")


def heading(results: Results, game: StoredGame) -> str:
    superseded = "" if game.batch.current else " (superseded)"
    teams = ", ".join(game.lineup.teams)
    return one_line(
        f"Game {game.id}{superseded}, {results.game.title}, deal {game.record.deal}: {teams}"
    )


def whole_game(results: Results, game: StoredGame) -> Iterator[str]:
    yield heading(results, game)
    for team in sorted({game.lineup.team_at(seat) for seat in game.record.benched}):
        yield one_line(f"{team} was in quarantine, and was not launched.")
    replay = Replay(recording := results.recording(game))
    yield from replay.state.narrate_start()
    for step in replay.steps():
        for fault in step.faults.values():
            label = recording.setup.label(fault.seat)
            where = f"{label}, deal {game.record.deal}, turn {fault.turn}"
            yield one_line(f"{fault.kind}: {where}: {fault.message}")
        yield from replay.state.narrate(step.moves)
    yield result_line(game.lineup, game.record.outcome, game.record.scores)


def as_seen_by(results: Results, game: StoredGame, seat: int) -> Iterator[str]:
    """The seat's messages and moves, in its own numbering, and nothing that it was not sent."""
    recording = results.recording(game)
    yield one_line(f"Game {game.id}, as {recording.setup.label(seat)} saw it")
    if game.record.first_ids[seat] == 0:
        yield "This seat never connected, so it was sent nothing."
    faulted = {fault.step for fault in game.record.faults if fault.seat == seat}
    for message, step, move in recording.transcript(seat):
        keys = ", ".join(f"{k} {json.dumps(v)}" for k, v in message.items() if k != "type")
        yield f"{message['type']:<5} {keys}"
        if message["type"] == "act" and step not in faulted:
            yield f"  move {json.dumps(move)}"
