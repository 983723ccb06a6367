"""The job that keeps a host's seats, so that their sockets and processes are a worker's.

The host sends [order, seat, ask, data] down a line of its own, and gets [failure, data, output].
It abandons a call by closing the line. The job then ends that seat, and connects again.
"""

import os
import pickle
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack

from hushroom.isolation.launch import Program
from hushroom.isolation.placement import Placement
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import Allowance, Conditions
from hushroom.match.seat import Failure
from hushroom.running.jobs import Worker
from hushroom.seats.table import News, Seating
from hushroom.seats.wired import WiredSeat
from hushroom.seats.wired_table import WiredTable
from hushroom_protocol import Move, messages

READ_BYTES = 2**17
_IDLE = struct.pack("ll", 0, 250_000)
_LAST_WORDS = 4000
_MARK = "\0"


class _HungUp(Exception):
    pass


def _hang_up() -> None:
    raise _HungUp


@dataclass
class _Room:
    """The seats that have the same conditions."""

    table: WiredTable
    players: list[Program]
    labels: list[str]
    taken: set[int] = field(default_factory=set)


@dataclass
class _Place:
    room: _Room
    index: int
    allowance: Allowance
    seat: WiredSeat | None = None


@dataclass(frozen=True)
class Keep:
    workspace: Workspace
    address: Path

    def run(self, worker: Worker) -> None:
        keeper = _Keeper(self.workspace)
        while True:  # until the worker is ended
            with socket.socket(socket.AF_UNIX) as line:
                line.connect(str(self.address))
                keeper.serve(line)


class _Keeper:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._placement = workspace, Placement(os.getppid(), 1)
        self._rooms: dict[Conditions, _Room] = {}
        self._places: dict[int, _Place] = {}
        self._printed: list[tuple[str, str]] = []

    def serve(self, line: socket.socket) -> None:
        self._line, pack, busy = line, msgpack.Packer().pack, None
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, _IDLE)
        for room in self._rooms.values():
            room.table.also_watch(line.fileno(), _hang_up)
        with suppress(_HungUp, ConnectionError):
            for order, number, ask, data in self._orders():
                busy = number
                if order == "ask":
                    failure, data = self._ask(number, data)
                elif order == "open":
                    failure, data = self._open(number, ask, *pickle.loads(data))
                else:
                    failure = data = None
                    self._close(number)
                line.sendall(pack([failure, data, self._printed]))
                self._printed, busy = [], None
        for room in self._rooms.values():
            room.table.also_watch(line.fileno(), None)
        self._close(busy)

    def _orders(self) -> Iterator[Any]:
        """While the host is away, nobody watches the limits, so no seat runs."""
        unpacker = msgpack.Unpacker()
        while True:
            try:
                data = self._line.recv(READ_BYTES)
            except BlockingIOError:
                data = self._paused([*self._rooms.values()])
            if not data:
                return
            unpacker.feed(data)
            yield from unpacker

    def _paused(self, rooms: list[_Room]) -> bytes:
        if rooms:
            with rooms[0].table.paused():
                return self._paused(rooms[1:])
        while True:
            with suppress(BlockingIOError):
                return self._line.recv(READ_BYTES)

    def _open(
        self, number: int, label: str, program: Program, conditions: Conditions, seed: int
    ) -> tuple[Failure | None, str]:
        room = self._room(conditions)
        index = min({*range(len(room.players) + 1)} - room.taken)
        room.players[index : index + 1], room.labels[index : index + 1] = [program], [_MARK + label]
        room.taken.add(index)
        self._places[number] = place = _Place(room, index, Allowance(conditions))
        place.seat = seat = room.table.fill(room.taken, 0)[index]
        if isinstance(failure := seat.answer().reply, Failure):
            return self._ended(number, failure)
        seat.tell(messages.start("simulator", seed, place.allowance.move_ms, {}))
        return None, ""

    def _ask(self, number: int, data: bytes) -> tuple[Any, Any]:
        place = self._places[number]
        seat, time_ms = place.seat, place.allowance.next_ms
        assert seat is not None
        seat.ask(messages.act(seat.next_id, 0, time_ms, {"data": data}), time_ms)
        reply, time_us, dead = seat.answer()
        place.allowance.spend(time_us)
        if not isinstance(reply, Move):
            return self._ended(number, reply) if dead else (reply, None)
        if type(reply.move) is bytes:
            return None, reply.move
        reason, _, trace = (reply.error or "sent no value").partition("\0")
        return ("exception" if trace else "protocol", reason, trace), None

    def _ended(self, number: int, failure: Any) -> tuple[Any, str]:
        """With the failure goes what it last printed, and the word that it is gone."""
        seat = self._places[number].seat
        assert seat is not None
        self._close(number)
        return (*failure, seat.output()[-_LAST_WORDS:]), "ended"

    def _close(self, number: int | None) -> None:
        if number is not None and (place := self._places.pop(number, None)):
            if place.seat:
                place.seat.close()
            place.room.taken.remove(place.index)
            place.room.table.fill(place.room.taken, 0)
            place.room.table.logs.clear()

    def _room(self, conditions: Conditions) -> _Room:
        if conditions not in self._rooms:
            players, labels = list[Program](), list[str]()
            seating = Seating(conditions, players, labels, echo=True)
            table = WiredTable(self._workspace, self._placement, self._hear, seating)
            table.also_watch(self._line.fileno(), _hang_up)
            self._rooms[conditions] = _Room(table, players, labels)
        return self._rooms[conditions]

    def _hear(self, kind: News, label: str, text: str) -> None:
        if kind == "output" and (team := label.partition(_MARK)[2]):  # less the deal and turn
            self._printed.append((team, text))
