"""What a seat is charged for one move. docs/fair-play.md states the method.

Most moves are answered before the table first looks at the clock, so `start` and `stop` do as
little as they can. All times are in nanoseconds.
"""

from hushroom.isolation.awake import AwakeClock
from hushroom.isolation.tree import ProcessTree, Survey

LONGEST_WAIT_NS = 25_000_000
table_time = AwakeClock(4 * LONGEST_WAIT_NS).now
"""What every seat is timed by. Whoever waits for a seat reads it within each `LONGEST_WAIT_NS`."""
_LONGEST_SPLIT_NS = 50_000_000  # if looks are further apart than this, the referee was held up


class WallClock:
    """For seats that were launched by hand, and for systems that can't tell sleep from waiting."""

    def __init__(self, tree: ProcessTree | None) -> None:
        self.in_turn_cpu = 0
        """The processor time that has been charged to moves."""
        self._tree = tree
        self._started = 0
        self._charged = 0

    def start(self) -> None:
        self._started = table_time()
        self._charged = 0

    def look(self, asked_at: int, now: int, survey: Survey | None) -> int:
        """The charge so far. It only stands if the reply is still missing after the survey."""
        self._charged = now - asked_at
        return self._charged

    def stop(self, allowed: int | None) -> int:
        elapsed = table_time() - self._started
        self.in_turn_cpu += elapsed  # the most that one thread can have used
        # A reply that the referee was slow to read is not late.
        return elapsed if allowed is None else max(self._charged, min(elapsed, allowed))


class FairClock(WallClock):
    """Charges the processor time of the whole tree, and the time that all of it was asleep."""

    _tree: ProcessTree

    def start(self) -> None:
        self._cpu_at_start = self._tree.cpu_ns()
        self._last_look = 0
        self._slept = 0

    def look(self, asked_at: int, now: int, survey: Survey | None) -> int:
        assert survey is not None
        if not self._last_look:
            self._last_look, self._cpu_at_look, self._unexplained = asked_at, self._cpu_at_start, 0
            self._was_asleep = self._was_blocked = False
        idle = now - self._last_look - (survey.cpu_ns - self._cpu_at_look) - survey.waited_ns
        self._last_look, self._cpu_at_look = now, survey.cpu_ns
        # The kernel reports a wait only when it is over, so idle time is not called sleep until
        # no thread is waiting.
        if survey.threads_ended:
            self._unexplained = 0
        self._unexplained = max(0, self._unexplained + idle)
        asleep = not (survey.runnable or survey.blocked)
        if asleep and not self._was_blocked:
            self._slept += self._unexplained
        elif asleep or (self._was_asleep and not survey.runnable):
            # The kernel does not time waits for the disk. One began or ended since the last look,
            # at the halfway point on average.
            self._slept += min(max(0, idle), self._unexplained, _LONGEST_SPLIT_NS) // 2
        if asleep or survey.blocked:
            self._unexplained, self._was_blocked = 0, survey.blocked
        self._was_asleep = asleep
        return survey.cpu_ns - self._cpu_at_start + self._slept

    def stop(self, allowed: int | None) -> int:
        cpu = max(0, self._tree.cpu_ns() - self._cpu_at_start)
        self.in_turn_cpu += cpu
        return cpu + self._slept
