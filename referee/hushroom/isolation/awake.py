"""A clock that stands still while the referee does not run."""

import time


class AwakeClock:
    """Its reader never waits for `longest_gap_ns`, so such a gap was a pause, and is left out.

    The system's own clock runs on through a stop signal, a frozen container, and on some systems
    a closed lid. It reads `perf_counter`, since on Windows `monotonic` may tick every 16 ms.
    """

    def __init__(self, longest_gap_ns: int) -> None:
        self._longest_gap = longest_gap_ns
        self._read_at, self._lost = time.perf_counter_ns(), 0

    def now(self) -> int:
        """In nanoseconds."""
        real = time.perf_counter_ns()
        if real - self._read_at > self._longest_gap:
            self._lost += real - self._read_at
        self._read_at = real
        return real - self._lost
