"""Plays a comparison. Batches and looks follow from the settings alone, never from the workers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, islice, permutations
from math import perm
from os import PathLike
from typing import Any, TypeVar

from hushroom.commands.compare.result import CompareResult, Comparisons, Tally
from hushroom.commands.compare.sequential import FIRST_LOOK, Difference, SequentialTest
from hushroom.commands.course import SIZES, Course
from hushroom.commands.friendly import Friendly, FriendlyOptions, open_friendly
from hushroom.commands.named_bots import NamedBot, is_external, team_names
from hushroom.commands.settings import Flags, Settings, read_flags
from hushroom.errors import InputError
from hushroom.games import Chance, Entrant, Game, Lineup
from hushroom.games.settings import setting
from hushroom.match.record import EXTERNAL, GameRecord
from hushroom.results.store import BatchPlan
from hushroom.running.draw import draw_tables
from hushroom.running.jobs import Launch
from hushroom.running.pool import in_order
from hushroom.running.schedule import MOST_GAMES, MOST_TABLES, batches_on
from hushroom.submissions.unusable import Unusable

Options = TypeVar("Options")
_MOST_BOTS = 16


@dataclass(frozen=True)
class CompareOptions(FriendlyOptions):
    games: int = setting(200, "the most deals to play", 1, MOST_GAMES)
    tables: int | None = setting(
        None, "draw this many seatings for each bot, from any number of --with bots", 1, MOST_TABLES
    )


def compare(
    first: NamedBot,
    second: NamedBot,
    *others: NamedBot,
    game: str | None = None,
    with_: NamedBot | Sequence[NamedBot] = (),
    **flags: Any,
) -> CompareResult | Comparisons:
    """Play bots on the same deals until it is clear which is better.

    The keywords are `hushroom compare`'s flags. `with_` is --with. Two bots in one size of room
    give a single comparison, and more of either give one for each pair and size.
    """
    count = 2 + len(others)
    if count > _MOST_BOTS:
        raise InputError(f"compare takes at most {_MOST_BOTS} bots. For more, use `compete`.")
    bots = with_company([first, second, *others], with_)
    rules = (course := Course(game, bots, flags)).game
    flags = {**course.flags(1 + len(bots) - count, every_size=True)}
    settings, sizes = read_sizes(flags, CompareOptions, rules)
    teams = team_names(bots)
    seed = settings.options.seed_or_new()
    settings = replace(settings, options=replace(settings.options, seed=seed))
    seat = rules.compared_lineups
    if settings.options.tables:
        seat = partial(_drawn_lineups, rules, Chance(seed, "tables"), settings.options.tables)
    tallies = [
        Tally(pair, teams[count:], seat(pair, teams[count:], size))
        for size in sizes
        for pair in combinations(teams[:count], 2)
    ]
    lineups = [lineup for tally in tallies for lineup in tally.lineups]
    with open_friendly(rules, bots, lineups, settings) as friendly:
        refuse_unfit(friendly)
        friendly.begin()
        found = decide(friendly, tallies, settings.options.games)
    return Comparisons(found) if found[1:] else found[0]


def _drawn_lineups(
    game: Game,
    chance: Chance,
    count: int,
    pair: Sequence[str],
    company: Sequence[str],
    settings: Mapping[str, Any],
) -> list[Lineup]:
    """Each is also played with the pair swapped, so that the draw favours neither."""
    if type(game).compared_lineups is not Game.compared_lineups:
        raise InputError(f"{game.title} has its own lineups to compare. Leave out --tables.")
    sides = len(set(game.sides))
    if len(company) < sides - 2:
        raise InputError(f"{game.title} has {sides} sides. Give {sides - 2} or more --with bots.")
    hosts = tuple(pair[: 1 + (len(company) == sides - 2)])
    if count < perm(len(company), size := sides - len(hosts)) * perm(sides, len(hosts)):
        drawn = draw_tables(chance, company, size, count, hosts=hosts)
    else:
        drawn = [s for mates in combinations(company, size) for s in permutations(hosts + mates)]
    swap = dict(zip(pair, reversed(pair), strict=True))
    mirrored = (tuple(swap.get(team, team) for team in seating) for seating in drawn)
    return [game.lineup(seating, settings) for seating in dict.fromkeys([*drawn, *mirrored])]


def with_company(bots: list[NamedBot], company: NamedBot | Sequence[NamedBot]) -> list[NamedBot]:
    bots = bots + ([company] if isinstance(company, str | PathLike | type) else [*company])
    if any(map(is_external, bots)):
        raise InputError(f"Its bots are launched many times, so this cannot take `{EXTERNAL}`.")
    return bots


def read_sizes(
    flags: Flags, options: type[Options], game: Game
) -> tuple[Settings[Options], list[Mapping[str, Any]]]:
    """The settings, and the game's own for each number of players that is given."""
    given = flags.get(SIZES)
    if isinstance(given, str):
        given = [size for size in given.split(",") if size.strip()]
    sizes = given if given and isinstance(given, list | tuple | range) else [given]
    read = [read_flags({**flags, SIZES: size}, options, game.play_settings) for size in sizes]
    return read[0], [*{each.of_game.get(SIZES): each.of_game for each in read}.values()]


def decide(
    friendly: Friendly, tallies: Sequence[Tally], most: int, after: int = 0
) -> list[CompareResult]:
    """Play the deals that come `after` this one, until every tally has its verdict."""
    test, lineups = SequentialTest(most, len(tallies)), friendly.lineups
    place_of = {repr(lineup): place for place, lineup in enumerate(lineups)}
    places = [[place_of[repr(lineup)] for lineup in tally.lineups] for tally in tallies]
    looks: list[tuple[Difference, bool]] = []
    for deals, games in enumerate(_deals(friendly, lineups, most, after), 1):
        for tally, own in zip(tallies, places, strict=True):
            tally.add_deal([games[place] for place in own])
        if deals in test.looks:
            looks = [test.look(deals, tally.differences()) for tally in tallies]
            if all(enough for _, enough in looks):
                break
    friendly.store.remove_batches_after(after + deals)  # which of them ended is chance
    friendly.store.note(complete=True)
    both = zip(tallies, looks, strict=True)
    return [CompareResult(friendly.store, tally, found, most) for tally, (found, _) in both]


def _deals(
    friendly: Friendly, lineups: Sequence[Lineup], most: int, after: int
) -> Iterator[Sequence[GameRecord]]:
    """Each deal's games, one for each lineup."""
    friendly.observer.expect(most * len(lineups))
    batches = friendly.play(_plans(friendly, most, after))
    while same_deals := [*islice(batches, len(lineups))]:
        yield from zip(*(batch.games for batch in same_deals), strict=True)


def _plans(friendly: Friendly, most: int, after: int) -> Iterator[BatchPlan]:
    """Batches grow with the gaps between looks, since each one launches the bots anew."""
    done = 0
    while done < most:
        size = min(max(FIRST_LOOK, done), 4 * FIRST_LOOK, most - done)
        deals = range(after + done + 1, after + done + size + 1)
        for division in friendly.divisions:
            yield from batches_on(deals, division, friendly.teams)
        done += size


def refuse_unfit(friendly: Friendly) -> None:
    for team, snapshot in friendly.snapshots.items():
        entrant = Entrant(team, snapshot.manifest.only)
        if not all(entrant.plays(**each.options) for each in friendly.lineups):
            wanted = ", ".join(f"{key} = {value}" for key, value in entrant.only.items())
            raise InputError(f"{team} plays only with {wanted}. Give the flags for that.")
    teams, conditions = friendly.snapshots, friendly.settings.conditions
    jobs = (Launch(friendly.players[team], conditions) for team in teams)
    for team, (launched, _) in zip(teams, in_order(friendly.pool, jobs), strict=True):
        if launched.failure:
            raise Unusable(f"{team} cannot play. It {launched.failure.text}.", launched.output)
