"""Which of a team's games and seats are replayed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from hushroom.games.chance import Chance
from hushroom.results.queries import batches_played_by, thinking_in
from hushroom.results.reader import Results, StoredBatch

LINEUPS_PER_DIVISION = 2
MOST_SEATS = 4
FEWEST_GAMES = 10
MOST_GAMES = 100
_SECONDS_PER_SAMPLE = 10
_SECONDS_PER_DECISION = 0.0002
_SECONDS_PER_LAUNCH = 0.1


class Sample(NamedTuple):
    """Games of one lineup. Those of one batch begin with its first, as its processes did."""

    team: str
    batch: StoredBatch
    game_ids: Sequence[int]
    seats: Sequence[int]


def samples_of(
    results: Results, team: str, games: int | None, damaged: Collection[int | None]
) -> Iterator[Sample]:
    """The choice comes from the secret seed, so a team cannot foresee it and a rerun repeats it."""
    chance = Chance(results.seed, "audit", team)
    lineups: dict[str, dict[tuple[str, ...], list[StoredBatch]]] = defaultdict(dict)
    for batch in map(results.batch, chance.shuffled(batches_played_by(results, team))):
        lineups[batch.division].setdefault(batch.lineup.teams, []).append(batch)
    for of_division in lineups.values():
        for batches in [*of_division.values()][:LINEUPS_PER_DIVISION]:
            seats = seats_of(results, batches[0], team)
            if game_ids := _first_games(results, team, batches, len(seats), games, damaged):
                yield Sample(team, batches[0], game_ids, seats)


def seats_of(results: Results, batch: StoredBatch, team: str) -> list[int]:
    chance = Chance(results.seed, "audit seats", batch.id)
    return chance.shuffled(batch.lineup.seats_of(team))[:MOST_SEATS]


def had_fresh_processes(results: Results) -> bool:
    return results.game.fresh_processes and results.meta("kind") == "competition"


def _first_games(
    results: Results,
    team: str,
    batches: Sequence[StoredBatch],
    seats: int,
    wanted: int | None,
    damaged: Collection[int | None],
) -> list[int]:
    share = seats / len(batches[0].lineup.seats_of(team))
    launches = seats * had_fresh_processes(results)
    chosen: list[int] = []
    seconds = 0.0
    for batch in batches:
        for game_id, decisions, total_us in thinking_in(results, batch.id, team):
            if game_id in damaged:
                break
            chosen.append(game_id)
            seconds += share * (total_us / 1e6 + decisions * _SECONDS_PER_DECISION)
            seconds += launches * _SECONDS_PER_LAUNCH
            costly = seconds > _SECONDS_PER_SAMPLE and len(chosen) >= FEWEST_GAMES
            if len(chosen) == (wanted or MOST_GAMES) or (costly and not wanted):
                return chosen
    return chosen
