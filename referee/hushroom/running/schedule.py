"""From a division to its batches. It is a pure function, so workers and restarts change nothing."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from hushroom.games import Division
from hushroom.games.files import settings_json
from hushroom.games.rosters import Roster
from hushroom.games.settings import Repeated, setting
from hushroom.results.reader import Team
from hushroom.results.store import BatchPlan

MOST_GAMES = 10_000_000
MOST_TABLES = 10_000


@dataclass(frozen=True)
class ScheduleOptions:
    games: int | None = setting(None, "games for each lineup and seating", 1, MOST_GAMES)
    tables: int | None = setting(None, "draw this many seatings in each division", 1, MOST_TABLES)
    rosters: list[Roster] | None = setting(
        None, "any of tables, alone, house, pairs and together (default: the game's)"
    )
    house_bot: str | None = setting(None, "the bundled bot of the roster `house`")
    sweep: Repeated = setting(None, "play a division for each of these values of a setting")
    quarantine_after: int = setting(20, "timeouts, crashes and limit faults (0: never)", 0)


def batches_of(
    division: Division,
    teams: Mapping[str, Team],
    games: int,
    batch_size: int,
    breaks: Collection[int] = (),
) -> Iterator[BatchPlan]:
    """Every lineup plays the same deals.

    All lineups play one run of deals before any plays the next, so that standings taken during a
    run compare like with like. A key depends only on its own lineup, so a late team changes none.
    No batch runs on past one of the `breaks`, the deals at which the file ended before.
    """
    ends = sorted({0, games, *(deal for deal in breaks if deal < games)})
    runs = (
        range(first, min(first + batch_size, last + 1))
        for before, last in pairwise(ends)
        for first in range(before + 1, last + 1, batch_size)
    )
    return (batch for deals in runs for batch in batches_on(deals, division, teams))


def batches_on(deals: range, division: Division, teams: Mapping[str, Team]) -> Iterator[BatchPlan]:
    for lineup in division.lineups:
        bots = [str(teams[team].bot) for team in lineup.teams]
        identity = [division.name, lineup.teams, bots, lineup.sides, lineup.options, [*deals]]
        key = hashlib.sha256(settings_json(identity, sort_keys=True).encode()).hexdigest()[:32]
        # A yardstick must not move anybody's grade.
        counted = [team for team in lineup.teams if teams[team].role == "yardstick"]
        counted = counted or [team for team in lineup.teams if teams[team].role == "entrant"]
        yield BatchPlan(key, division.name, lineup, bots, counted, deals)
