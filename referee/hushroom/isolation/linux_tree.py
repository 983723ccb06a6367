"""Measuring a seat's processes on Linux, where sleep can be told from waiting."""

import mmap
import os
import time

from hushroom.isolation.tree import ProcessTree, Survey, cpu_clock, read_proc

_MOST_SURVEYED = 5000  # beyond any limit, so that a fork bomb cannot keep a survey going


class LinuxTree(ProcessTree):
    """Reads /proc itself: psutil finds children by listing every process on the machine."""

    def __init__(self, root: int, wrappers: int) -> None:
        super().__init__(root, wrappers)
        self._ns_per_tick = 10**9 // os.sysconf("SC_CLK_TCK")
        self._clocks: list[int] = []
        self._cpu_offset = 0
        self._tasks: list[tuple[int, int]] = []
        self._waits_seen: dict[int, int] = {}

    def cpu_ns(self) -> int:
        """Quick enough for every move. It misses processes that are newer than the last survey."""
        total = self._cpu_offset
        try:
            for clock in self._clocks:
                total += time.clock_gettime_ns(clock)
        except OSError:
            return self.survey().cpu_ns
        return total

    def thread_ids(self) -> list[int]:
        return [thread for _, thread in self._tasks]

    def survey(self, *, scheduling: bool = False) -> Survey:
        cpu: dict[int, tuple[int, int]] = {}
        self._tasks = []
        memory = 0
        found = [self._root]
        for pid in found:
            try:
                stat = _stat(f"/proc/{pid}/stat")
                own = time.clock_gettime_ns(cpu_clock(pid))
                threads = (
                    [pid] if stat[17] == b"1" else [*map(int, os.listdir(f"/proc/{pid}/task"))]
                )
                if stat[0] == b"Z" and len(threads) > 1:  # only its first thread has ended
                    stat = _stat(f"/proc/{pid}/task/{threads[-1]}/stat")
            except (OSError, IndexError):
                continue
            cpu[pid] = own, (int(stat[13]) + int(stat[14])) * self._ns_per_tick
            memory += int(stat[21]) * mmap.PAGESIZE
            for thread in threads:
                self._tasks.append((pid, thread))
                if len(self._tasks) + len(found) < _MOST_SURVEYED:
                    found += _children(pid, thread)
        self._account(cpu)
        own_pids = self.pids[self._wrappers :]
        self._clocks = [cpu_clock(pid) for pid in own_pids]
        self._cpu_offset = self._cpu_ns - sum(cpu[pid][0] for pid in own_pids)
        sizes = len(own_pids), len(self._tasks) - self._wrappers, memory, self._cpu_ns
        return Survey(*sizes, *self._scheduling()) if scheduling else Survey(*sizes)

    def _scheduling(self) -> tuple[int, bool, bool, bool]:
        waits: dict[int, int] = {}
        waited, states = 0, set()
        for pid, thread in self._tasks:
            task = f"/proc/{pid}/task/{thread}"
            try:
                states.add(_stat(f"{task}/stat")[0])
                waits[thread] = int(read_proc(f"{task}/schedstat").split()[1])
            except (OSError, IndexError):
                states.add(b"R")  # it ended just now, so it was running
                continue
            waited += waits[thread] - self._waits_seen.pop(thread, 0)
        threads_ended = bool(self._waits_seen)
        self._waits_seen = waits
        return waited, b"R" in states, threads_ended, b"D" in states


def _children(pid: int, thread: int) -> list[int]:
    try:
        return [*map(int, read_proc(f"/proc/{pid}/task/{thread}/children").split())]
    except OSError:
        return []


def _stat(path: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the state on. The name before it may hold anything."""
    return read_proc(path).rpartition(b")")[2].split(maxsplit=22)
