"""Who shares a room with whom."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from hushroom.games import Division, Entrant, InputError, Lineup, Setting

MAX_PLAYERS = 4000
HOUSE_PLAYER = "random (house)"
WITH_RANDOM = "-with-random"
ENDINGS = (
    Setting("max_turns", int, 10_000, "turns after which a game is capped", 1, 1_000_000),
    Setting("max_faults", int, 20, "faults by one seat that abandon a game", 1),
)
_ENTER_THEM = "--all-divisions enters teams that play only the other"

Settings = Mapping[str, Any]


def room(teams: Sequence[str], players: int, mode: str, settings: Settings) -> Lineup:
    options = {"players": players, "mode": mode} | {s.name: settings[s.name] for s in ENDINGS}
    return Lineup(tuple(teams), tuple(seat % len(teams) for seat in range(players)), options)


def divisions_of(entrants: Sequence[Entrant], settings: Settings) -> list[Division]:
    alone = [[entrant.team] for entrant in entrants if entrant.plays(mode="coordinated")]
    mixers = [entrant.team for entrant in entrants if entrant.plays(mode="independent")]
    divisions = [
        _division("coordinated", players, "Co-ordinated", alone, settings)
        for players in sorted(set(settings["rooms"]))
    ]
    divisions += (*_solo(mixers, settings), *_pairs(mixers, settings), *_all(mixers, settings))
    if settings["with_random"] and not (settings["pair_seats"] or settings["together_seats"]):
        needs = "--pair-seats or --together-seats. For one team beside it, give --solo-seats"
        divisions.append(Division(WITH_RANDOM, "With the random player", (), needs=needs))
    return divisions


def _solo(mixers: Sequence[str], settings: Settings) -> Iterator[Division]:
    sizes = (sorted(set(settings[name])) for name in ("solo_seats", "random_seats"))
    for own, others in product(*sizes):
        title = f"{own} of yours and random" if own > 1 else "One seat and random"
        rooms = [(team, HOUSE_PLAYER) for team in mixers]
        base = _division("independent", own + others, title, rooms, settings)
        lineups = tuple(replace(each, sides=(0,) * own + (1,) * others) for each in base.lineups)
        yield _with_random(replace(base, name=f"solo-{own}-of-{own + others}", lineups=lineups))
    if settings["solo_seats"] and not settings["random_seats"]:
        yield Division("solo", "One team and random", (), needs="--random-seats")


def _pairs(mixers: Sequence[str], settings: Settings) -> Iterator[Division]:
    pairs = list(combinations(mixers, 2))
    for seats in sorted(set(settings["pair_seats"])):
        yield _division("independent", 2 * seats, "Pairs", pairs, settings)
        if settings["with_random"]:
            trios = [(*pair, HOUSE_PLAYER) for pair in pairs]
            yield _with_random(
                _division("independent", 3 * seats, "Pairs and random", trios, settings)
            )


def _all(mixers: Sequence[str], settings: Settings) -> Iterator[Division]:
    for seats in sorted(set(settings["together_seats"])):
        for house in ([], [HOUSE_PLAYER])[: 1 + settings["with_random"]]:
            teams, title = [*mixers, *house], "All together" + " and random" * len(house)
            if (players := seats * len(teams)) > MAX_PLAYERS:
                raise InputError(
                    f"{len(teams)} teams at {seats} seats each make a room of {players:,}, but "
                    f"the most is {MAX_PLAYERS:,}. Lower together_seats."
                )
            base = _division("independent", players, title, [teams] * (len(mixers) > 1), settings)
            base = replace(base, name=f"together-{seats}-each", whole_field=True)
            base = base if base.lineups else replace(base, title=title)
            yield _with_random(base) if house else base


def _with_random(division: Division) -> Division:
    return replace(division, name=division.name + WITH_RANDOM, house={HOUSE_PLAYER: "random"})


def _division(
    mode: str, players: int, title: str, rooms: Iterable[Sequence[str]], settings: Settings
) -> Division:
    return Division(
        name=f"{mode}-{players}",
        title=f"{title}, room of {players}",
        lineups=tuple(room(teams, players, mode, settings) for teams in rooms),
        labels={"mode": mode, "players": players},
        needs=f"more teams that play the {mode} version. {_ENTER_THEM}",
    )
