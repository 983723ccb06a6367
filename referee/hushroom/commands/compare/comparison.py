"""Plays a comparison. Batches and looks follow from the settings alone, never from the workers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from typing import Any

from hushroom.commands.compare.result import CompareResult, Tally
from hushroom.commands.compare.sequential import FIRST_LOOK, SequentialTest
from hushroom.commands.friendly import (
    Friendly,
    FriendlyOptions,
    NamedBot,
    open_friendly,
    team_names,
)
from hushroom.commands.settings import read_flags
from hushroom.errors import InputError
from hushroom.games import Entrant
from hushroom.games.registry import find_game
from hushroom.games.settings import setting
from hushroom.match.record import EXTERNAL, GameRecord
from hushroom.results.store import BatchPlan
from hushroom.running.jobs import Launch
from hushroom.running.pool import in_order
from hushroom.running.schedule import MOST_GAMES, batches_of
from hushroom.submissions.unusable import Unusable


@dataclass(frozen=True)
class CompareOptions(FriendlyOptions):
    games: int = setting(200, "the most deals to play", 1, MOST_GAMES)


def compare(
    first: NamedBot,
    second: NamedBot,
    *,
    game: str,
    with_: NamedBot | Sequence[NamedBot] = (),
    **flags: Any,
) -> CompareResult:
    """Play two bots on the same deals until it is clear which is better.

    The keywords are `hushroom compare`'s flags. `with_` is --with.
    """
    rules = find_game(game)
    bots = [first, second, *([with_] if isinstance(with_, str | PathLike | type) else with_)]
    if EXTERNAL in bots:
        raise InputError(f"compare launches its bots many times, so it cannot take `{EXTERNAL}`.")
    settings, teams = read_flags(flags, CompareOptions, rules.play_settings), team_names(bots)
    lineups = rules.compared_lineups(teams[:2], teams[2:], settings.of_game)
    most = settings.options.games
    test, tally = SequentialTest(most), Tally(teams)
    with open_friendly(rules, bots, lineups, settings) as friendly:
        _refuse_unfit(friendly)
        for games in _deals(friendly):
            tally.add_deal(lineups, games)
            if tally.deals in test.looks:
                difference, enough = test.look(tally.deals, tally.differences())
                if enough:
                    break
        friendly.store.remove_batches_after(tally.deals)  # which of them ended is chance
        friendly.store.note(complete=True)
        return CompareResult(friendly.store, tally, difference, most)


def _deals(friendly: Friendly) -> Iterator[Sequence[GameRecord]]:
    """Each deal's games, one for each lineup."""
    batches = friendly.play(_plans(friendly))
    while same_deals := [*islice(batches, len(friendly.division.lineups))]:
        yield from zip(*(batch.games for batch in same_deals), strict=True)


def _plans(friendly: Friendly) -> Iterator[BatchPlan]:
    """Batches grow with the gaps between looks, since each one launches the bots anew."""
    done, most = 0, friendly.settings.options.games
    for size, last in ((FIRST_LOOK, 2), (2 * FIRST_LOOK, 4), (4 * FIRST_LOOK, most)):
        end = min(last * FIRST_LOOK, most)
        plans = batches_of(friendly.division, friendly.teams, end, size)
        yield from (plan for plan in plans if plan.deals.start > done)
        done = end


def _refuse_unfit(friendly: Friendly) -> None:
    for team, snapshot in friendly.snapshots.items():
        entrant = Entrant(team, snapshot.manifest.only)
        if not all(entrant.plays(**each.options) for each in friendly.division.lineups):
            wanted = ", ".join(f"{key} = {value}" for key, value in entrant.only.items())
            raise InputError(f"{team} plays only with {wanted}. Give the flags for that.")
    teams, conditions = friendly.snapshots, friendly.settings.conditions
    jobs = (Launch(friendly.players[team], conditions) for team in teams)
    for team, (launched, _) in zip(teams, in_order(friendly.pool, jobs), strict=True):
        if launched.failure:
            raise Unusable(f"{team} cannot play. It {launched.failure.text}.", launched.output)
