"""Values, messages and streams: valid ones, and ones that are nearly so."""

from collections.abc import Sequence
from random import Random
from typing import Any

import msgpack

from hushroom.wire.zmtp import OPENING, frame
from hushroom_protocol import MAX_MESSAGE_BYTES, encode, messages

DEALER_OPENING = OPENING.replace(b"ROUTER", b"DEALER")
MORE, LONG, COMMAND = 1, 2, 4

_ATOMS: tuple[Any, ...] = (
    *(None, True, False, 0, 1, 2, -1, 2**53, 2**64 - 1, -(2**63)),
    *(1.0, -0.0, 1e308, float("nan"), float("inf")),
    *("", "hello", "move", "\0", "\x1b[2J", "\u202e\U0001f0a1", "x" * 5000, b"", b"move"),
)
_EXTENSIONS = (msgpack.ExtType(5, b""), msgpack.ExtType(5, b"abc"), msgpack.Timestamp(1))
_KEYS = ("type", "id", "move", "error", "protocol", "token", "name")
# Headers that claim much and deliver little, and text that is not UTF-8.
_SPLINTERS = (
    *(b"\xdd\xff\xff\xff\xff", b"\xdf\xff\xff\xff\xff", b"\xdb\xff\xff\xff\xff", b"\xc1"),
    *(b"\xdc\x10\x00", b"\xde\x10\x00\xa1k", b"\x91", b"\x81\xa1k", b"\x81\x90", b"\xc7\x00\xff"),
    *(b"\xa3\xed\xa0\x80", b"\xa1\xff", b"\x02" + b"\xff" * 8, b"\x06" + b"\xff" * 8, b"\0\0"),
)


def value(rng: Random, hints: Sequence[Any] = (), depth: int = 3) -> Any:
    """Anything that the codec lets through. `hints` are values that mean something to the game."""
    kind = rng.randrange(10 if depth else 5)
    if kind < 5:
        return rng.choice(hints if hints and kind < 3 else _ATOMS)
    if kind < 7 and hints:
        items = rng.sample(hints, min(len(hints), rng.randrange(14)))
        if items and kind == 6:
            items[rng.randrange(len(items))] = rng.choice([items[0], value(rng, hints, 1)])
        return items
    if kind == 7:
        return {rng.choice(_KEYS): value(rng, hints, depth - 1) for _ in range(rng.randrange(4))}
    if rng.random() < 0.02:
        nest: Any = [0] * rng.choice([1, 4096])
        for _ in range(rng.choice([0, 10, 120])):
            nest = rng.choice([[nest], {"k": nest}])
        return nest
    return [value(rng, hints, depth - 1) for _ in range(rng.randrange(4))]


def message(rng: Random, token: str = "token", request_id: int = 1) -> bytes:
    """A bot's message, which may be wrong in its fields, in its bytes, or not at all."""
    fields = rng.choice(
        [messages.hello(token, "bot"), *[messages.move(request_id, value(rng))] * 3]
    )
    for _ in range(rng.choice([0, 0, 1, 2])):
        key: Any = rng.choice([*_KEYS, 7, b"id"])
        fields[key] = rng.choice([value(rng), request_id + rng.randint(-2, 1), *_EXTENSIONS[:1]])
        if rng.random() < 0.3:
            fields[key] = rng.choice(_EXTENSIONS)
        elif rng.random() < 0.3:
            del fields[key]
    return mutated(rng, encode(fields)) if rng.random() < 0.5 else encode(fields)


def mutated(rng: Random, data: bytes) -> bytes:
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        end = rng.choice([start, start + 1, start + 1, rng.randint(start, len(data))])
        repeats = rng.choice([1, 1, 1, 2, 500, 1100, 20_000])
        piece = rng.choice([b"", rng.randbytes(1), rng.choice(_SPLINTERS), data[start:end][:16]])
        data = data[:start] + piece * repeats + data[end:]
    return data[: MAX_MESSAGE_BYTES + 100]  # the bounds on a case assume a bounded input


def traffic(rng: Random, token: str = "token", request_id: int = 1) -> bytes:
    """What may follow the opening of a ZeroMQ connection."""
    kind = rng.randrange(20)
    if kind == 0:
        return frame(b"\x04PING" + rng.randbytes(rng.randrange(30)), COMMAND)
    if kind == 1:
        return frame(rng.randbytes(rng.randrange(300)), rng.randrange(8) & ~LONG)
    if kind == 2:
        return frame(b"x" * (MAX_MESSAGE_BYTES + rng.choice([0, 1, 100_000])))
    if kind == 3:
        return frame(b"", rng.choice([0, MORE])) * rng.choice([2, 300, 2000]) + frame(b"")
    whole = frame(message(rng, token, request_id))
    return mutated(rng, whole) if kind == 4 else whole


def pieces(rng: Random, data: bytes) -> list[bytes]:
    cuts = sorted(rng.randint(0, min(len(data), rng.choice([200, 10**9]))) for _ in range(8))
    spans = zip([0, *cuts], [*cuts, len(data)], strict=True)
    return [data[start:end] for start, end in spans if start < end]
