"""Giving a team's seats their stored games again, with nobody else at the table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hushroom.commands.audit.sample import Sample
from hushroom.isolation.launch import Program
from hushroom.match.conditions import Conditions
from hushroom.results.reader import Results
from hushroom.running.pool import Pool, in_order
from hushroom.running.rerun import Rerun


class Alone(NamedTuple):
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


def play_alone(results: Results, sample: Sample, program: Program, pool: Pool) -> Iterator[Alone]:
    stored = [*map(results.stored_game, sample.game_ids)]
    games = {seat: [g for g in stored if g.record.first_ids[seat]] for seat in sample.seats}
    conditions, asks = lenient(results.conditions), results.game.private_asks
    jobs = (
        Rerun(program, conditions, [*map(results.recording, own)], seat, False, True, asks)
        for seat, own in games.items()
    )
    for seat, (reruns, _) in zip(games, in_order(pool, jobs), strict=True):
        for game, rerun in zip(games[seat], reruns, strict=False):
            moves = [each for each in rerun.answers if not each.recorded_fault]
            turn = next((each.turn for each in moves if each.differs), None)
            failure = next((each.fault for each in moves if each.fault), None)
            scores = game.record.scores[seat], rerun.score
            yield Alone(game.id, seat, len(moves), turn, *scores, failure)


def lenient(conditions: Conditions) -> Conditions:
    """An audit's machine may be slower, and it leaves seats other gaps between their moves."""
    return replace(
        conditions,
        startup_time=3 * conditions.startup_time,
        out_of_turn_time=100 * conditions.out_of_turn_time,
    )
