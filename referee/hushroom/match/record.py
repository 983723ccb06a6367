"""What is kept of one game: enough to rebuild every state and every message."""

import sys
import zlib
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgpack

LONGEST_TIME_US = 2**32 - 1


class Failure(NamedTuple):
    """Why a seat gave no usable move."""

    kind: str
    text: str


class Fault(NamedTuple):
    step: int
    turn: int
    seat: int
    kind: str
    message: str


class Loss(NamedTuple):
    """A seat went out of the game. Unless it is `dead`, its process lives, and is told the end."""

    step: int
    seat: int
    dead: bool


class Thinking(NamedTuple):
    decisions: int
    total_us: int
    slowest_us: int


@dataclass(frozen=True)
class GameRecord:
    deal: int
    outcome: str
    scores: Sequence[float | None]
    faults: Sequence[Fault]
    losses: Sequence[Loss]
    benched: Sequence[int]
    """Seats of quarantined teams. They are lost before the first step."""
    first_ids: Sequence[int]
    """For each seat, the id of its first request: 1 for a new process, 0 if it never connected."""
    thinking: Sequence[Thinking]
    """For each side."""
    packed_moves: bytes
    packed_times: bytes

    @property
    def decisions(self) -> int:
        return sum(side.decisions for side in self.thinking)

    def steps(self) -> Iterator[list[Any]]:
        """For each step, the moves that were played for the pending seats, in their order."""
        unpacker = msgpack.Unpacker(max_buffer_size=0, strict_map_key=False)
        unpacker.feed(zlib.decompress(self.packed_moves))
        return iter(unpacker)

    def times(self) -> Sequence[int]:
        """The microseconds charged for each of those moves, in one row."""
        return _little_endian(array("I", zlib.decompress(self.packed_times)))


class Recorder:
    """Packs the steps as they come: a big room's long game holds millions of moves."""

    def __init__(self) -> None:
        self.times = array("I")
        self._moves = bytearray()
        self._pack = msgpack.Packer().pack

    def add_step(self, moves: list[Any]) -> None:
        self._moves += self._pack(moves)

    def packed(self) -> tuple[bytes, bytes]:
        return _compress(self._moves), _compress(_little_endian(self.times).tobytes())


def _compress(data: bytes | bytearray) -> bytes:
    return zlib.compress(data, level=1, wbits=12)  # a small window is much quicker to set up


def _little_endian(numbers: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
