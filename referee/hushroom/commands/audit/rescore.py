"""A job that works stored games out again from their moves."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hushroom.results.reader import Results, StoredGame, open_results
from hushroom.results.store import side_scores
from hushroom.results.transcript import Replay
from hushroom.seats.table import Host

_DAMAGE = (zlib.error, ValueError, LookupError, TypeError, AssertionError)


class Mismatch(NamedTuple):
    game: int | None
    problem: str


class Luck(NamedTuple):
    """No honest team plays one game this well with a greater chance."""

    team: str
    deal: int
    chance: float


class Rescored(NamedTuple):
    mismatches: list[Mismatch]
    luck: list[Luck]


class _Differs(Exception):
    pass


@dataclass(frozen=True)
class Rescore:
    path: Path
    game_ids: Sequence[int]

    def run(self, host: Host) -> Rescored:
        found = Rescored([], [])
        with open_results(self.path) as results:
            for game_id in self.game_ids:
                try:
                    found.luck.extend(_rescore(results, game_id))
                except _Differs as difference:
                    found.mismatches.append(Mismatch(game_id, str(difference)))
                except _DAMAGE:
                    found.mismatches.append(Mismatch(game_id, "its record is damaged"))
        return found


def _rescore(results: Results, game_id: int) -> list[Luck]:
    if not results.connection.execute("SELECT 1 FROM moves WHERE game = ?", (game_id,)).fetchone():
        raise _Differs("its moves are missing")
    game = results.stored_game(game_id)
    replay, lineup = Replay(results, game), game.lineup
    luckiest = _check_moves(replay, game)
    if replay.state.pending():
        raise _Differs("its moves end before the game does")
    outcome = replay.state.outcome()
    query = "SELECT team, score FROM sides WHERE game = ?"
    for what, stored, rescored in (
        ("outcome", game.record.outcome, outcome.name),
        ("seats' scores", list(game.record.scores), list(outcome.scores)),
        (
            "teams' scores",
            dict(results.connection.execute(query, (game_id,))),
            side_scores(lineup, outcome.scores),
        ),
    ):
        if stored != rescored:
            raise _Differs(f"the file has the {what} {stored}, but its moves give {rescored}")
    return [
        Luck(team, game.record.deal, min(1.0, chance * lineup.sides.count(side)))
        for side, (team, chance) in enumerate(zip(lineup.teams, luckiest, strict=True))
        if game.batch.current
    ]


def _check_moves(replay: Replay, game: StoredGame) -> list[float]:
    """Returns the least `State.luck` of each side's moves."""
    state, sides = replay.state, game.lineup.sides
    luckiest = [1.0] * len(game.lineup.teams)
    out = set(game.record.benched)
    for step in replay.steps():
        for seat, move in step.moves.items():
            if seat in out or seat in step.faults:
                if move != state.substitute(seat)[0]:
                    raise _Differs(f"on turn {state.turn}, seat {seat} has the wrong substitute")
            elif problem := "has no move" if move is None else state.check(seat, move):
                raise _Differs(f"on turn {state.turn}, seat {seat} {problem}")
            elif (luck := state.luck(seat, move)) < luckiest[sides[seat]]:
                luckiest[sides[seat]] = luck
        out.update(loss.seat for loss in game.record.losses if loss.step == step.number)
    return luckiest
