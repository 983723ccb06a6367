"""A big results file in seconds, made by copying a small one's real games through the Store.

Every copy keeps its deal, so it replays as its original does. The standings mean nothing.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, cycle, islice
from pathlib import Path

from hushroom.games import Division, Entrant, Lineup
from hushroom.match.record import GameRecord, Played
from hushroom.results.reader import Results, Team, open_results
from hushroom.results.store import BatchPlan, Store, open_store

Originals = Mapping[str, Mapping[tuple[str, ...], Sequence[GameRecord]]]
"""Records by division, and then by the teams that played them."""


def plant(source: Path, target: Path, games: int, teams: int = 10) -> None:
    """Write exactly `games` games among `teams` teams, from a finished competition's file."""
    with open_results(source) as real, open_store(target) as store:
        models = cycle(team for team in real.teams() if not team.exclusion)
        field = {f"team-{number:02}": next(models) for number in range(1, teams + 1)}
        settings = real.meta("settings")
        divisions = real.game.divisions([Entrant(name) for name in field], settings)
        store.begin("competition", real.game.name, real.seed, settings)
        store.set_field(
            [Team(name, bot=team.bot) for name, team in field.items()], {}, divisions, []
        )
        with store.connection:
            bots = real.connection.execute("SELECT hash, archive FROM bots")
            store.connection.executemany("INSERT INTO bots VALUES (?, ?)", bots)
        _fill(store, real, divisions, field, games)
        store.note(isolation=real.isolation(), complete=True)


def _fill(
    store: Store, real: Results, divisions: Sequence[Division], field: Mapping[str, Team], left: int
) -> None:
    originals, conditions = _originals(real), (real.isolation(), real.clock())
    supplies = [
        (division.name, lineup, _supply(originals[division.name], lineup, field))
        for division in divisions
        for lineup in division.lineups
    ]
    size = min(real.game.batch_size, -(-left // len(supplies)))
    for key, (division, lineup, supply) in zip(count(), cycle(supplies)):
        records = list(islice(supply, min(size, left)))
        if not records:
            return
        bots = [str(field[team].bot) if team in field else "house" for team in lineup.teams]
        plan = BatchPlan(str(key), division, lineup, bots, field, range(0))
        store.add(plan, Played(records, [], *conditions, 0.0))
        left -= len(records)


def _originals(real: Results) -> Originals:
    found: dict[str, dict[tuple[str, ...], list[GameRecord]]] = defaultdict(dict)
    for game in map(real.stored_game, real.game_ids()):
        found[game.batch.division].setdefault(game.lineup.teams, []).append(game.record)
    return found


def _supply(
    originals: Mapping[tuple[str, ...], Sequence[GameRecord]],
    lineup: Lineup,
    field: Mapping[str, Team],
) -> Iterator[GameRecord]:
    """The games of the real lineup that is most like this one, for ever."""
    models = [field[team].team if team in field else team for team in lineup.teams]
    nearest = max(originals, key=lambda teams: sum(map(str.__eq__, teams, models)))
    return cycle(originals[nearest])
