"""What each turn of a big room is for. Every seat works out the same timetable from its size."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain, pairwise, repeat
from typing import NamedTuple


class Kind(Enum):
    SETTLE = auto()
    """Owners sit at home, and a homeless player keeps any handle that it finds empty."""
    CLAIM = auto()
    """The same, but a sole visitor also takes the owner's home. Games end on these turns."""
    SPREAD = auto()
    """Everybody picks a target to scout, so that between them they cover most handles."""
    SCOUT = auto()
    """Players go between home and target. A target whose owner never appears is a hole."""
    NOTE = auto()
    """Everybody visits a random handle and notes who else is there."""
    SHOW = auto()
    """A NOTE turn is repeated, but clubs sit on their holes, and so gain its visitors."""
    ADVERT = auto()
    """A NOTE turn is repeated, but players with a way to a hole sit at home, to offer it."""
    CHECK = auto()
    """Owners sit at home, and clubs make sure that their holes are still empty."""


class Slot(NamedTuple):
    kind: Kind
    step: int
    """How many turns of the same kind came just before."""
    next_kind: Kind


class Stage(NamedTuple):
    """How many of each part one stage has, in the order in which they are played."""

    scouts: int
    checks: int
    recruits: int
    """Turns that grow the clubs."""
    early_claims: int
    """Claims, each after a turn that grows the clubs."""
    adverts: int
    late_claims: int
    """The same as `early_claims`, but with the adverts to follow."""
    spread_claims: int
    """Claims, each after a SPREAD turn, which readies the next stage's scouts."""


Plan = tuple[Stage, ...]
"""The last stage repeats until the game ends."""

SETTLING_ROUNDS = 7  # they house 7 players in 8, and the next would house under 2 in 100

# By the smallest room that uses them. `python -m scripts.escape.tune` searches for better ones.
PLANS: dict[int, Plan] = {
    0: (
        Stage(4, 0, 0, 0, 0, 0, 6),
        Stage(5, 0, 2, 5, 0, 0, 0),
        Stage(0, 1, 0, 0, 3, 3, 4),
        Stage(5, 1, 0, 1, 4, 5, 4),
    ),
    75: (
        Stage(3, 0, 0, 0, 0, 0, 7),
        Stage(5, 0, 2, 4, 0, 5, 1),
        Stage(0, 1, 0, 0, 3, 3, 6),
        Stage(5, 1, 0, 1, 4, 7, 5),
    ),
    600: (
        Stage(4, 0, 0, 3, 0, 0, 5),
        Stage(5, 0, 2, 3, 2, 2, 5),
        Stage(7, 1, 2, 2, 4, 2, 5),
        Stage(7, 1, 2, 1, 6, 7, 1),
        Stage(0, 1, 2, 1, 7, 6, 4),
        Stage(7, 1, 2, 1, 8, 8, 2),
    ),
    1500: (
        Stage(4, 0, 0, 3, 0, 0, 5),
        Stage(5, 0, 0, 2, 0, 0, 5),
        Stage(7, 0, 2, 5, 2, 3, 4),
        Stage(7, 1, 2, 2, 3, 6, 1),
        Stage(0, 1, 2, 1, 5, 7, 1),
        Stage(0, 1, 2, 1, 6, 8, 3),
        Stage(8, 1, 2, 2, 8, 9, 1),
        Stage(0, 1, 2, 1, 8, 9, 3),
        Stage(8, 1, 2, 2, 9, 10, 2),
    ),
}


def plan_for(players: int) -> Plan:
    return PLANS[max(smallest for smallest in PLANS if smallest <= players)]


def timetable(plan: Plan, settling_rounds: int = SETTLING_ROUNDS) -> Iterator[Slot]:
    """The slots of turns 1, 2, 3 and so on, without end."""
    last, step = None, 0
    for kind, next_kind in pairwise(_kinds(plan, settling_rounds)):
        step = step + 1 if kind is last else 0
        last = kind
        yield Slot(kind, step, next_kind)


def _kinds(plan: Plan, settling_rounds: int) -> Iterator[Kind]:
    opening = [Kind.SETTLE] + [Kind.SPREAD, Kind.SETTLE] * settling_rounds
    stages = chain.from_iterable(map(_stage, chain(plan, repeat(plan[-1]))))
    notes, shown, last = 0, 0, None
    for kind in chain(opening, stages):
        if kind is Kind.SHOW:
            # A SHOW needs a NOTE that is new to the clubs, and no crowd may be asked to meet on
            # the same handle twice running. Failing either, the turn makes another NOTE.
            usable = notes - shown - (last is Kind.NOTE)
            if usable < 1 or last in (Kind.SCOUT, Kind.SHOW, Kind.SPREAD):
                kind = Kind.NOTE
        elif kind is Kind.ADVERT and notes < 2:
            kind = Kind.NOTE
        notes += kind is Kind.NOTE
        shown += kind is Kind.SHOW
        last = kind
        yield kind


def _stage(stage: Stage) -> list[Kind]:
    kinds = [Kind.SPREAD] + [Kind.SCOUT] * stage.scouts if stage.scouts else []
    kinds += ([Kind.NOTE, Kind.CHECK] if kinds else [Kind.CHECK]) * stage.checks
    kinds += [Kind.SHOW] * stage.recruits + [Kind.SHOW, Kind.CLAIM] * stage.early_claims
    kinds += [Kind.ADVERT] * stage.adverts + [Kind.SHOW, Kind.CLAIM] * stage.late_claims
    for _ in range(stage.spread_claims):
        # Clubs meet on SPREAD turns, and only a CLAIM leaves all their members free to come.
        kinds += [Kind.SPREAD if kinds[-1:] in ([], [Kind.CLAIM]) else Kind.NOTE, Kind.CLAIM]
    return kinds
