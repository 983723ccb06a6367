"""The seats of one lineup. It waits on replies, deadlines, exits and limits together."""

import random
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from hushroom.isolation.capacity import usable_cores
from hushroom.isolation.launch import Program, end_all_children
from hushroom.isolation.output import Log
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import Conditions
from hushroom.seats.external import External, ExternalSeat
from hushroom.seats.placement import Placement
from hushroom.seats.seat import Seat, Surroundings
from hushroom.wire.door import Door
from hushroom.wire.poller import Poller

_MS = 1_000_000
LOOK_NS = 5 * _MS
INSPECTION_NS = 50 * _MS
INSPECTION_SHARE = 0.02
CEILING_NS = 30_000 * _MS
GOODBYE_NS = 500 * _MS
LOG_BYTES = 64 * 1024
_ALL_LOGS_BYTES = 4 * 1024 * 1024
_LAUNCH_PATIENCE_NS = 500 * _MS
_INSPECTED_AT_ONCE = 8


@dataclass(frozen=True)
class Host:
    """What a worker lends to a table."""

    workspace: Workspace
    placement: Placement
    tell: Callable[[str, str, str], None]
    """Takes a kind (output, fault, notice, status or games), a seat's label and a text."""


class SeatLog(NamedTuple):
    seat: int
    deal: int
    """The first that the process played."""
    text: str


class Table:
    """Use it only in a worker: on closing, it ends every child of this process."""

    seat_class = Seat

    def __init__(
        self,
        host: Host,
        conditions: Conditions,
        programs: Sequence[Program | External],
        labels: Sequence[str],
        *,
        echo: bool = False,
    ) -> None:
        self.host, self.conditions, self.labels, self.echo = host, conditions, labels, echo
        self.seats: dict[int, Seat] = {}
        self.logs: list[SeatLog] = []
        self._programs = programs
        self._first_deals: dict[int, int] = {}
        self._doors: dict[int, Door] = {}
        self._poller = Poller()
        self._waiting: set[Seat] = set()
        self._surroundings = Surroundings(host.workspace, conditions, self._poller, self._waiting)
        self._inspection_due = 0
        self._uninspected: list[Seat] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss(list(self.seats))
        for door in self._doors.values():
            door.close()
        self._poller.close()
        end_all_children()

    def fill(self, wanted: Collection[int], deal: int) -> None:
        """Have a live seat at just these places, and wait for each new one's hello."""
        self.dismiss([i for i, seat in self.seats.items() if seat.dead or i not in wanted])
        empty = [index for index in wanted if index not in self.seats]
        if not empty:
            return
        self.host.placement.release([*self.seats.values()])
        # Or a bot could read its place from the order of process ids or start times.
        random.SystemRandom().shuffle(empty)
        empty.sort(key=lambda i: i if isinstance(self._programs[i], External) else -1)
        launched: dict[Seat, int] = {}
        at_once = 2 * len(usable_cores()) + 2
        for count, index in enumerate(empty):
            self._first_deals[index] = deal
            self.seats[index] = seat = self._new_seat(index)
            launched[seat] = time.monotonic_ns()
            self._let_start(launched, at_once)
            if count % 50 == 49:
                self.host.tell("status", "", f"started {count + 1} of {len(empty)} seats")
        self.wait(launched)
        self.host.placement.seated([*self.seats.values()])

    def wait(self, asked_at: dict[Seat, int] | None = None) -> None:
        """Return when every seat that was asked has an answer, or a failure in its place."""
        waiting, run = self._waiting, self._poller.run
        began = now = time.monotonic_ns()
        look_due = began + LOOK_NS
        # While replies keep coming, the rest are only queueing for a processor.
        patient_until = look_due + len(waiting) * _MS // 2
        while waiting:
            heard = run((look_due - now) / 1e9 if look_due > now else 0)
            now = time.monotonic_ns()
            if now >= self._inspection_due:
                self._inspect()
            if heard and now < patient_until:
                look_due = now + LOOK_NS
            elif now >= look_due and waiting:
                look_due = self._look(began, asked_at or {})
                now = time.monotonic_ns()
        if now >= self.host.placement.due:
            self.host.placement.review([*self.seats.values()])

    def dismiss(self, indexes: Sequence[int]) -> None:
        """Say goodbye, give the bots a moment to exit, and keep what they printed."""
        leaving = {index: self.seats.pop(index) for index in indexes}
        for seat in leaving.values():
            seat.dismiss()
        running = [*leaving.values()]
        deadline = time.monotonic_ns() + GOODBYE_NS
        while running and time.monotonic_ns() < deadline:
            if running[-1].is_running():
                self._poller.run(0.002)
            else:
                running.pop()
        for index, seat in leaving.items():
            seat.close()
            if seat.log.size:
                self.logs.append(SeatLog(index, self._first_deals[index], seat.log.text()))

    def _new_seat(self, index: int) -> Seat:
        program, label = self._programs[index], self.labels[index]
        if isinstance(program, External):
            if index not in self._doors:
                self._doors[index] = program.open_door(self.host.workspace.root, len(self._doors))
            notify = partial(self.host.tell, "notice", label)
            return ExternalSeat(self._surroundings, program, self._doors[index], label, notify)
        cap = min(LOG_BYTES, _ALL_LOGS_BYTES // len(self._programs))
        echo = partial(self.host.tell, "output", label) if self.echo else None
        seat = self.seat_class(self._surroundings, Log(cap, echo))
        seat.launch(program)
        return seat

    def _let_start(self, launched: dict[Seat, int], at_once: int) -> None:
        """Launch in waves: a thousand interpreters that start at once only hinder each other."""
        while True:
            now = time.monotonic_ns()
            young = [seat for seat in self._waiting if now - launched[seat] < _LAUNCH_PATIENCE_NS]
            if len(young) < at_once:
                return
            self._poller.run(LOOK_NS / 1e9)
            if now >= self._inspection_due:
                self._inspect()
                self._look(now, launched)

    def _look(self, began: int, asked_at: dict[Seat, int]) -> int:
        """Read the clocks of the seats that have yet to answer. Returns when to look again."""
        start = time.monotonic_ns()
        pause = min(max(LOOK_NS, (start - began) // 16), INSPECTION_NS)
        longest_move_ns = round(self.conditions.move_time * 1e9)
        ceiling = CEILING_NS + 4 * longest_move_ns * len(self.seats)
        for seat in [*self._waiting]:
            left = seat.look(asked_at.get(seat, began), time.monotonic_ns(), ceiling)
            if left is not None:
                pause = min(pause, left + _MS // 2)
        end = time.monotonic_ns()
        return end + max(pause, min(4 * (end - start), 10 * INSPECTION_NS))

    def _inspect(self) -> None:
        """Check a few seats' limits, as often as a small share of the referee's time allows."""
        cpu_before = time.thread_time_ns()
        self._uninspected = self._uninspected or [*self.seats.values()]
        for seat in self._uninspected[-_INSPECTED_AT_ONCE:]:
            seat.inspect()
        del self._uninspected[-_INSPECTED_AT_ONCE:]
        pause = int((time.thread_time_ns() - cpu_before) / INSPECTION_SHARE)
        if not self._uninspected:
            pause = max(pause, INSPECTION_NS)
        self._inspection_due = time.monotonic_ns() + min(pause, 10 * INSPECTION_NS)
