"""The limits on one seat's processes."""

from hushroom.isolation.clock import WallClock
from hushroom.isolation.launch import Child
from hushroom.isolation.output import Log
from hushroom.isolation.tree import ProcessTree, Survey
from hushroom.match.conditions import MEGABYTE, THREADS_PER_PROCESS, Conditions

_FREE_NS_PER_MOVE = 1_000_000  # every bot runs on a little after it replies


class Limits:
    def __init__(
        self, conditions: Conditions, child: Child, tree: ProcessTree, clock: WallClock, log: Log
    ) -> None:
        self._conditions, self._child, self._tree = conditions, child, tree
        self._clock, self._log = clock, log
        self._printed_before = self._out_of_turn_before = self._moves_before = 0

    def new_game(self, moves: int) -> None:
        """`moves` counts the requests of the process's whole life."""
        if not self.printed_too_much():
            self._printed_before = self._log.size
        self._out_of_turn_before = self._tree.cpu_ns() - self._clock.in_turn_cpu
        self._moves_before = moves

    def excess(self, survey: Survey) -> str | None:
        """The limit that it is past, in words."""
        limits = self._conditions
        most_threads = THREADS_PER_PROCESS * limits.max_processes
        memory = limits.memory_mb * MEGABYTE
        if survey.processes > limits.max_processes:
            return f"ran more than the limit of {limits.max_processes} processes"
        if survey.threads > most_threads:
            return f"ran more than the limit of {most_threads} threads"
        too_resident = survey.memory > memory and self._tree.unshared_memory() > memory
        if too_resident or self._tree.nameless_files() > memory:
            return f"used more than the limit of {limits.memory_mb} MB of memory"
        if self.printed_too_much():
            return f"printed more than the limit of {limits.output_mb} MB in one game"
        if self._child.scratch_used() > limits.scratch_mb * MEGABYTE:
            return f"wrote more than the limit of {limits.scratch_mb} MB of files"
        return None

    def excess_out_of_turn(self, survey: Survey, moves: int) -> str | None:
        """Only for a seat with no request pending."""
        used = survey.cpu_ns - self._clock.in_turn_cpu - self._out_of_turn_before
        budget = self._conditions.out_of_turn_time
        if used > budget * 1e9 + (moves - self._moves_before) * _FREE_NS_PER_MOVE:
            return f"computed out of turn for more than the limit of {budget:g} s in one game"
        return None

    def printed_too_much(self) -> bool:
        return self._log.size - self._printed_before > self._conditions.output_mb * MEGABYTE
