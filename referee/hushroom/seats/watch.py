"""Waiting on a table's replies, deadlines, exits and limits, all together."""

import time
from collections.abc import Collection, Mapping
from typing import Protocol

from hushroom.isolation.clock import LONGEST_WAIT_NS, table_time
from hushroom.isolation.placement import Placement
from hushroom.isolation.tree import ProcessTree
from hushroom.match.conditions import Conditions
from hushroom.wire.poller import Poller

_MS = 1_000_000
_LOOK_NS = 5 * _MS
_INSPECTION_NS = 50 * _MS
_INSPECTION_SHARE = 0.02
_INSPECTED_AT_ONCE = 8
_CEILING_NS = 30_000 * _MS
_LAUNCH_PATIENCE_NS = 500 * _MS


class Watched(Protocol):
    moves: int

    def look(self, asked_at: int, now: int, ceiling_ns: int) -> int | None: ...

    def inspect(self) -> None: ...

    def tree(self) -> ProcessTree | None: ...


class Watch:
    def __init__(
        self, conditions: Conditions, placement: Placement, seats: Collection[Watched]
    ) -> None:
        """`seats` is a view of the table's, which come and go."""
        self.conditions = conditions
        self.poller = Poller()
        self.waiting: set[Watched] = set()
        """The seats that owe a hello or a move. A seat adds and removes itself."""
        self._placement, self._seats = placement, seats
        self._inspection_due = 0
        self._uninspected: list[Watched] = []

    def wait(self, asked_at: Mapping[Watched, int] | None = None) -> None:
        """Return when every seat that was asked has an answer, or a failure in its place."""
        waiting, run = self.waiting, self.poller.run
        began = now = table_time()
        look_due = began + _LOOK_NS
        # While replies keep coming, the rest are only queueing for a processor.
        patient_until = look_due + len(waiting) * _MS // 2
        while waiting:
            heard = run(min(look_due - now, LONGEST_WAIT_NS) / 1e9 if look_due > now else 0)
            now = table_time()
            if now >= self._inspection_due:
                self._inspect()
            if heard and now < patient_until:
                look_due = now + _LOOK_NS
            elif now >= look_due and waiting:
                look_due = self._look(began, asked_at or {})
                now = table_time()
        if time.monotonic_ns() >= self._placement.due:
            self._placement.review(*self.load())

    def let_start(self, launched: Mapping[Watched, int], at_once: int) -> None:
        """Launch in waves: a thousand interpreters that start at once only hinder each other."""
        while True:
            now = table_time()
            young = [seat for seat in self.waiting if now - launched[seat] < _LAUNCH_PATIENCE_NS]
            if len(young) < at_once:
                return
            self.poller.run(_LOOK_NS / 1e9)
            if now >= self._inspection_due:
                self._inspect()
                self._look(now, launched)

    def load(self) -> tuple[list[ProcessTree], int]:
        """The running seats' processes, and the moves that they have been asked for."""
        trees = [tree for seat in self._seats if (tree := seat.tree())]
        return trees, sum(seat.moves for seat in self._seats)

    def _look(self, began: int, asked_at: Mapping[Watched, int]) -> int:
        """Read the clocks of the seats that have yet to answer. Returns when to look again."""
        start = table_time()
        pause = min(max(_LOOK_NS, (start - began) // 16), _INSPECTION_NS)
        longest_move_ns = round(self.conditions.move_time * 1e9)
        ceiling = _CEILING_NS + 4 * longest_move_ns * len(self._seats)
        for seat in [*self.waiting]:
            left = seat.look(asked_at.get(seat, began), table_time(), ceiling)
            if left is not None:
                pause = min(pause, left + _MS // 2)
        end = table_time()
        return end + max(pause, min(4 * (end - start), 10 * _INSPECTION_NS))

    def _inspect(self) -> None:
        """Check a few seats' limits, as often as a small share of the referee's time allows."""
        cpu_before = time.thread_time_ns()
        self._uninspected = self._uninspected or [*self._seats]
        for seat in self._uninspected[-_INSPECTED_AT_ONCE:]:
            seat.inspect()
        del self._uninspected[-_INSPECTED_AT_ONCE:]
        pause = int((time.thread_time_ns() - cpu_before) / _INSPECTION_SHARE)
        if not self._uninspected:
            pause = max(pause, _INSPECTION_NS)
        self._inspection_due = table_time() + min(pause, 10 * _INSPECTION_NS)
