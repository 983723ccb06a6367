"""Measures a seat's process together with everything that it started."""

import contextlib
import os
import sys
import time
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import psutil

from hushroom.systems import system

_GONE = (psutil.Error, OSError)  # on Windows, a process that is ending may raise either
_MOST_DESCRIPTORS_SURVEYED = 256


class Survey(NamedTuple):
    processes: int
    threads: int
    memory: int
    """Resident bytes, with shared pages counted in every process."""
    cpu_ns: int
    """Since launch, finished children included."""
    waited_ns: int = 0
    """Spent waiting for a processor since the last survey that asked."""
    runnable: bool = False
    threads_ended: bool = False
    """If so, their waiting is missing from `waited_ns`."""
    blocked: bool = False
    """Whether a thread waits for the disk or the kernel, which is not the bot's doing."""


@cache
def can_measure_waiting() -> bool:
    """Whether this system tells a process that sleeps from one that waits for a processor."""
    if sys.platform != "linux":
        return False
    own = f"/proc/self/task/{os.getpid()}"
    try:
        read_proc(f"{own}/children")
        time.clock_gettime_ns(cpu_clock(os.getpid()))
        return int(read_proc(f"{own}/schedstat").split()[2]) > 0
    except (OSError, IndexError, ValueError):
        return False


def descendants_of(pid: int) -> list[int]:
    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


class ProcessTree:
    """Works wherever psutil does. `wrappers` is how many of the processes are the sandbox's."""

    def __init__(self, root: int, wrappers: int) -> None:
        self.pids = [root]
        self.forks = False
        """Whether it has children that come and go, whose time only a survey finds."""
        self._root = root
        self._wrappers = wrappers
        self._cpu_ns = 0
        self._cpu_seen: dict[int, tuple[int, int]] = {}

    def survey(self, *, scheduling: bool = False) -> Survey:
        cpu, threads, memory = {}, 0, 0
        for pid in self._members():
            with contextlib.suppress(*_GONE), (process := psutil.Process(pid)).oneshot():
                times = process.cpu_times()
                reaped = times.children_user + times.children_system
                cpu[pid] = int((times.user + times.system) * 1e9), int(reaped * 1e9)
                threads += process.num_threads()
                memory += process.memory_info().rss
        self._account(cpu)
        return Survey(len(cpu) - self._wrappers, threads - self._wrappers, memory, self._cpu_ns)

    def cpu_ns(self) -> int:
        return self._cpu_ns

    def thread_ids(self) -> list[int]:
        return self.pids

    def unshared_memory(self) -> int:
        """Slow and exact: a page that several processes share is divided among them."""
        total = 0
        for pid in self.pids:
            with contextlib.suppress(*_GONE):
                process = psutil.Process(pid)
                try:
                    memory: Any = process.memory_full_info()
                except psutil.AccessDenied:
                    memory = process.memory_info()
                total += getattr(memory, "pss", memory.rss)
        return total

    def nameless_files(self) -> int:
        """Bytes in open files that have no name, such as memfds, which resident memory misses."""
        sizes = {}
        for pid in self.pids[self._wrappers :]:
            with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
                for descriptor in islice(descriptors, _MOST_DESCRIPTORS_SURVEYED):
                    file = descriptor.stat()
                    if not file.st_nlink:
                        sizes[file.st_dev, file.st_ino] = system.size_on_disk(file)
        return sum(sizes.values())

    def _members(self) -> Iterable[int]:
        return [self._root, *descendants_of(self._root)]

    def _account(self, cpu: dict[int, tuple[int, int]]) -> None:
        """Add what is new. A child that ends moves its time into its parent's reaped time."""
        newly_reaped = 0
        for pid, (own, reaped) in cpu.items():
            own_before, reaped_before = self._cpu_seen.pop(pid, (0, 0))
            self._cpu_ns += max(0, own - own_before)
            newly_reaped += reaped - reaped_before
        already_counted = sum(own + reaped for own, reaped in self._cpu_seen.values())
        self._cpu_ns += max(0, newly_reaped - already_counted)
        self.forks = self.forks or newly_reaped > 0
        self._cpu_seen = cpu
        self.pids = list(cpu)


def cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) returns on Linux, which Python does not offer."""
    return (~pid << 3) | 2


def read_proc(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 32768)
    finally:
        os.close(descriptor)
