"""A job that works stored games out again from their moves."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hushroom.errors import InputError
from hushroom.match.match import judge
from hushroom.match.record import measures_of, side_scores
from hushroom.match.replay import DoesNotFit, NotRepeatable, Replay, as_sent
from hushroom.results.queries import team_scores
from hushroom.results.reader import Results, StoredGame, open_results
from hushroom.running.jobs import Worker
from hushroom_protocol import Move

_DAMAGE = (zlib.error, ValueError, LookupError, TypeError, AssertionError)


class Mismatch(NamedTuple):
    game: int | None
    problem: str


Luck = dict[tuple[str, int], float]
"""By team and deal. No honest team plays one game this well with a greater chance."""


@dataclass(frozen=True)
class Rescore:
    path: Path
    game_ids: Sequence[int]

    def run(self, worker: Worker) -> list[Luck | Mismatch]:
        with open_results(self.path) as results:
            return [_rescore(results, game_id) for game_id in self.game_ids]


def _rescore(results: Results, game_id: int) -> Luck | Mismatch:
    try:
        return _check_game(results, results.stored_game(game_id))
    except DoesNotFit as difference:
        return Mismatch(game_id, str(difference))
    except NotRepeatable as error:
        return Mismatch(game_id, str(error))
    except InputError:
        return Mismatch(game_id, "its moves are missing")
    except _DAMAGE:
        return Mismatch(game_id, "its record is damaged")


def _check_game(results: Results, game: StoredGame) -> Luck:
    replay, lineup = Replay(results.recording(game)), game.lineup
    luckiest = _check_moves(replay, game)
    outcome = replay.state.outcome()
    measured, measures = game.record.measures, measures_of(replay.state, len(lineup.sides))
    for what, stored, rescored in (
        ("outcome", game.record.outcome, outcome.name),
        ("seats' scores", list(game.record.scores), list(outcome.scores)),
        ("teams' scores", team_scores(results, game.id), side_scores(lineup, outcome.scores)),
        ("measures", measured, {name: measures.get(name) for name in measured}),
    ):
        if stored != rescored:
            raise DoesNotFit(f"the file has the {what} {stored}, but its moves give {rescored}")
    return {
        (team, game.record.deal): min(1.0, chance * lineup.sides.count(side))
        for side, (team, chance) in enumerate(zip(lineup.teams, luckiest, strict=True))
        if game.batch.current
    }


def _check_moves(replay: Replay, game: StoredGame) -> list[float]:
    """Returns the least `State.luck` of each side's moves."""
    state, sides = replay.state, game.lineup.sides
    luckiest = [1.0] * len(game.lineup.teams)
    for step, recorded in zip(replay.steps(), game.record.steps(), strict=True):
        for (seat, move), stored in zip(step.moves.items(), recorded, strict=True):
            answer = step.answers.get(seat)
            if not (answer and isinstance(answer.reply, Move)):
                if as_sent(move) != stored:
                    raise DoesNotFit(f"on turn {state.turn}, seat {seat} has the wrong substitute")
            elif seat in step.faults and (failure := judge(state, seat, answer)):
                raise DoesNotFit(f"on turn {state.turn}, seat {seat} {failure.text}")
            elif answer.reply.move is None:  # it asked for the substitute
                continue
            elif (luck := state.luck(seat, move)) < luckiest[sides[seat]]:
                luckiest[sides[seat]] = luck
    return luckiest
