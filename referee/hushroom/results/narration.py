"""A stored game in words."""

import json
from collections.abc import Iterator

from hushroom.games import Game, Lineup
from hushroom.match.record import Fault, GameRecord
from hushroom.results.reader import Results, StoredGame
from hushroom.results.store import side_scores
from hushroom.results.transcript import Replay, transcript
from hushroom.running.jobs import seat_label
from hushroom.text import one_line


def fault_line(game: Game, lineup: Lineup, deal: int, fault: Fault) -> str:
    who = seat_label(game, lineup, fault.seat)
    return one_line(f"{who}, deal {deal}, turn {fault.turn}: {fault.message}")


def result_line(lineup: Lineup, record: GameRecord) -> str:
    scores = side_scores(lineup, record.scores).items()
    listed = ", ".join(f"{team} {'unscored' if s is None else f'{s:g}'}" for team, s in scores)
    return one_line(f"{record.outcome}: {listed}")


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
    replay = Replay(results, game)
    yield from replay.state.narrate_start()
    for step in replay.steps():
        for fault in step.faults.values():
            yield f"{fault.kind}: {fault_line(results.game, game.lineup, game.record.deal, fault)}"
        yield from replay.state.narrate(step.moves)
    yield result_line(game.lineup, game.record)


def as_seen_by(results: Results, game: StoredGame, seat: int) -> Iterator[str]:
    """The seat's messages and moves, in its own numbering, and nothing that it was not sent."""
    yield one_line(f"Game {game.id}, as {seat_label(results.game, game.lineup, seat)} saw it")
    if game.record.first_ids[seat] == 0:
        yield "This seat never connected, so it was sent nothing."
    faulted = {fault.step for fault in game.record.faults if fault.seat == seat}
    for message, step, move in transcript(results, game, seat):
        keys = ", ".join(f"{k} {json.dumps(v)}" for k, v in message.items() if k != "type")
        yield f"{message['type']:<5} {keys}"
        if message["type"] == "act" and step not in faulted:
            yield f"  move {json.dumps(move)}"
