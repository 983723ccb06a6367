"""What is kept of one game: enough to rebuild every state and every message."""

import math
import sys
import zlib
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgpack

from hushroom.games import Lineup, State
from hushroom_protocol.codec import plain

LONGEST_TIME_US = 2**32 - 1
# They stand for the hash of a bot whose code the referee never held.
EXTERNAL, IN_PROCESS = "external", "in-process"
HUMAN, HUMAN_AND_BOT = "human", "human+bot"  # people have all of a side's seats, or its first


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
    measures: Mapping[str, Sequence[float | None]] = field(default_factory=dict)
    """By name, with one for each seat."""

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


class SeatLog(NamedTuple):
    """What one process printed."""

    seat: int
    deal: int
    """The first that it played."""
    text: str


class Played(NamedTuple):
    """A batch, as it comes back from a table."""

    games: Sequence[GameRecord]
    logs: Sequence[SeatLog]
    isolation: str
    clock: str
    play_seconds: float
    files: dict[str, int] | None = None
    """What became of the files that its seats wrote, where anybody looked."""


def side_scores(lineup: Lineup, scores: Sequence[float | None]) -> dict[str, float | None]:
    """Each team's score in one game: the mean of its seats', which are usually all the same."""
    of_side: list[list[float]] = [[] for _ in lineup.teams]
    for side, score in zip(lineup.sides, scores, strict=True):
        if score is not None:
            of_side[side].append(score)
    return {
        team: math.fsum(own) / len(own) if own else None
        for team, own in zip(lineup.teams, of_side, strict=True)
    }


def measures_of(state: State, seats: int) -> dict[str, list[float | None]]:
    """Of a game that is over. A seat may lack one, and one that is not finite is left out."""
    found: dict[str, list[float | None]] = {}
    for seat in range(seats):
        for name, value in state.seat_measures(seat).items():
            if value is not None and math.isfinite(value):
                found.setdefault(str(name), [None] * seats)[seat] = float(value)
    return found


class Recorder:
    """Packs the steps as they come: a big room's long game holds millions of moves."""

    def __init__(self) -> None:
        self.times = array("I")
        self._moves = bytearray()
        self._pack = msgpack.Packer(default=plain).pack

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
