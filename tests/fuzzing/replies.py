"""The decoder of an isolated player's replies, given true ones and ones that are nearly so."""

import collections
import copy
import enum
import fractions
import uuid
from dataclasses import dataclass, is_dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgpack

from hushroom.commands.isolate.layout import Layout
from hushroom.commands.isolate.values import HostValues
from hushroom_protocol.values.carrier import PLAIN, unpack
from hushroom_protocol.values.kinds import Uncarried, listed_kind
from tests.fuzzing import inputs

_HERE = Path(__file__).resolve().parent
LAYOUT = Layout(_HERE, _HERE / "players")
_STRANGERS = ("os:system", "builtins:eval", "subprocess:Popen", "pickled", "logger", "this:s")
_ODD = (*_STRANGERS, "__class__", "worth", "|O", "<U1", "<f8", "object", 10**9, b"\xff" * 8)


class Colour(enum.Enum):
    RED = 1


class Spot(NamedTuple):
    x: Any
    y: Any


@dataclass(frozen=True, slots=True)
class Card:
    face: Any


@dataclass
class Pile:
    cards: Any

    def worth(self) -> int:
        return 1


@cache
def _leaves() -> list[Any]:
    import numpy as np
    import shapely

    shapes = shapely.Point(1, 2), shapely.box(0, 0, 1, 1), shapely.MultiPoint([(0, 0), (1, 1)])
    arrays = np.eye(2), np.array(["a"]), np.array([None]), np.int8(1), np.str_("a")
    others = uuid.UUID(int=1), fractions.Fraction(1, 3), range(3), 1j, Colour.RED, {1}, {1: 2}
    return [*shapes, *arrays, *others, collections.deque([1], 2), bytearray(2), 1, "a", None]


def _value(rng: Random, depth: int = 3) -> Any:
    if not depth or rng.random() < 0.3:
        return rng.choice(_leaves())
    a, b = _value(rng, depth - 1), _value(rng, depth - 1)
    return rng.choice([[a, b, a], (a, b), {Card(1): a}, Spot(a, b), Card(a), Pile([a, b])])


def _nodes(node: Any) -> list[list[Any]]:
    return [node, *(each for part in node for each in _nodes(part))] if type(node) is list else []


def _spoil(rng: Random, node: list[Any]) -> None:
    nodes = _nodes(node)
    victim = rng.choice([each for each in nodes if each])
    other = unpack(msgpack.packb(rng.choice(nodes)))
    place, reference = rng.randrange(len(victim)), [None, rng.randint(-3, 9)]
    new = rng.choice([other, *other[:1], reference, rng.choice(_ODD), inputs.value(rng, (), 0)])
    victim[place : place + rng.randrange(2)] = [new] * rng.choice([0, 1, 1, 1, 2])


def _check_types(value: Any, seen: set[int]) -> None:
    if type(value) in PLAIN or id(value) in seen:
        return
    seen.add(id(value))
    assert listed_kind(type(value)) or type(value) in (Colour, Spot, Card, Pile), type(value)
    assert not isinstance(value, Pile) or value.worth() == 1
    parts = [getattr(value, n, None) for n in ("face", "cards")] if is_dataclass(value) else []
    parts += [*value, *value.values()] if isinstance(value, dict) else []
    for part in [*value] if isinstance(value, list | tuple | set) else parts:
        _check_types(part, seen)


def reply(rng: Random) -> str:
    host, value = HostValues(LAYOUT), copy.deepcopy([_value(rng)])
    node, before = host.write(value), repr(value)
    for each in _nodes(node) if rng.random() < 0.5 else ():
        each[1] = -each[1]  # as if the player had made them
    spoilings, with_changes = rng.choice([0, 1, 1, 2, 4]), rng.random() < 0.3
    message = ["value", node, [], []]
    for _ in range(spoilings):
        _spoil(rng, message)
    data = msgpack.packb(message)
    is_true = not spoilings and rng.random() < 0.5
    if not (spoilings or is_true):
        data = inputs.mutated(rng, data)
    try:
        _, built = host.read(data, with_changes=with_changes)
    except Uncarried:
        assert not is_true and repr(value) == before
        return "refused"
    _check_types([built, value], set())
    assert with_changes or repr(value) == before
    assert not is_true or repr(built) == before
    return "accepted"
