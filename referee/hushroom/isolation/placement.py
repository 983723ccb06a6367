"""Which cores a table runs on.

Waking another core costs more than a light bot's whole move, so a light table is kept on one.
Heavy bots that are asked together need every core, and so does a table whose core is taken.
"""

import os
import time
from collections.abc import Sequence

from hushroom.isolation.capacity import pin, usable_cores
from hushroom.isolation.tree import ProcessTree

_FIRST_REVIEW_NS = 10_000_000
_REVIEW_NS = 250_000_000
_HEAVY_NS_PER_MOVE = 400_000
_MOST_SEATS_ON_A_CORE = 16  # a bigger room keeps every core busy, so nothing needs waking
_CROWDED_SHARE = 0.6
_REVIEWS_AWAY = 4


class Placement:
    """One for each worker. Workers take the cores in turn, from a start that the pool chooses."""

    def __init__(self, index: int, workers: int) -> None:
        self.due = 0
        self._cores = usable_cores()
        self._index = index
        self._spare_cores = workers < len(self._cores)
        self._can_pin = hasattr(os, "sched_setaffinity") and 1 < len(self._cores) >= workers
        self._pinned = False
        self._reviews_to_sit_out = 0
        self._before = (0, 0, 0, 0)

    def release(self, seats: Sequence[ProcessTree]) -> None:
        """Before a launch, which is heavy work: a new process inherits the worker's cores."""
        if self._spare_cores:  # if not, spreading out would only crowd the other tables
            self._pin(seats, False)

    def seated(self, seats: Sequence[ProcessTree], moves: int) -> None:
        self._before = _totals(seats, moves)
        self.due = self._before[0] + (_REVIEW_NS if self._pinned else _FIRST_REVIEW_NS)

    def review(self, seats: Sequence[ProcessTree], moves: int) -> None:
        totals = _totals(seats, moves)
        wall, own_cpu, bot_cpu, moves = (a - b for a, b in zip(totals, self._before, strict=True))
        self._before = totals
        self.due = totals[0] + _REVIEW_NS
        heavy = bot_cpu > _HEAVY_NS_PER_MOVE * moves
        if self._pinned and own_cpu + bot_cpu < _CROWDED_SHARE * wall:
            self._reviews_to_sit_out = _REVIEWS_AWAY
            self._index += self._spare_cores
        elif self._reviews_to_sit_out:
            self._reviews_to_sit_out -= 1
        big = len(seats) > _MOST_SEATS_ON_A_CORE
        self._pin(seats, self._can_pin and not (heavy or big or self._reviews_to_sit_out))

    def _pin(self, seats: Sequence[ProcessTree], pinned: bool) -> None:
        if pinned == self._pinned:
            return
        self._pinned = pinned
        cores = [self._cores[self._index % len(self._cores)]] if pinned else self._cores
        threads = [0]
        for tree in seats:
            tree.survey()
            threads += tree.thread_ids()
        for thread in threads:
            pin(thread, cores)


def _totals(seats: Sequence[ProcessTree], moves: int) -> tuple[int, int, int, int]:
    bot_cpu = sum(tree.cpu_ns() for tree in seats)
    return time.monotonic_ns(), time.process_time_ns(), bot_cpu, moves
