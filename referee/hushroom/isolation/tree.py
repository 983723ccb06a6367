"""Measures a seat's process together with everything that it started."""

import contextlib
import os
import time
from functools import cache
from itertools import islice
from typing import NamedTuple

import psutil

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_NS_PER_TICK = 10**9 // os.sysconf("SC_CLK_TCK")
_MOST_SURVEYED = 5000  # beyond any limit, so that a fork bomb cannot keep a survey going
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
    own = f"/proc/self/task/{os.getpid()}"
    try:
        _read(f"{own}/children")
        time.clock_gettime_ns(_cpu_clock(os.getpid()))
        return int(_read(f"{own}/schedstat").split()[2]) > 0
    except (OSError, IndexError, ValueError):
        return False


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
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._root)
            for process in [root, *root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error), process.oneshot():
                    times = process.cpu_times()
                    reaped = times.children_user + times.children_system
                    cpu[process.pid] = int((times.user + times.system) * 1e9), int(reaped * 1e9)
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
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                try:
                    total += process.memory_full_info().pss
                except (psutil.AccessDenied, AttributeError):
                    total += process.memory_info().rss
        return total

    def nameless_files(self) -> int:
        """Bytes in open files that have no name, such as memfds, which resident memory misses."""
        sizes = {}
        for pid in self.pids[self._wrappers :]:
            with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
                for descriptor in islice(descriptors, _MOST_DESCRIPTORS_SURVEYED):
                    file = descriptor.stat()
                    if not file.st_nlink:
                        sizes[file.st_dev, file.st_ino] = file.st_blocks * 512
        return sum(sizes.values())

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


class LinuxTree(ProcessTree):
    """Reads /proc itself: psutil finds children by listing every process on the machine."""

    def __init__(self, root: int, wrappers: int) -> None:
        super().__init__(root, wrappers)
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
                own = time.clock_gettime_ns(_cpu_clock(pid))
                threads = (
                    [pid] if stat[17] == b"1" else [*map(int, os.listdir(f"/proc/{pid}/task"))]
                )
                if stat[0] == b"Z" and len(threads) > 1:  # only its first thread has ended
                    stat = _stat(f"/proc/{pid}/task/{threads[-1]}/stat")
            except (OSError, IndexError):
                continue
            cpu[pid] = own, (int(stat[13]) + int(stat[14])) * _NS_PER_TICK
            memory += int(stat[21]) * _PAGE_BYTES
            for thread in threads:
                self._tasks.append((pid, thread))
                if len(self._tasks) + len(found) < _MOST_SURVEYED:
                    found += _children(pid, thread)
        self._account(cpu)
        own_pids = self.pids[self._wrappers :]
        self._clocks = [_cpu_clock(pid) for pid in own_pids]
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
                waits[thread] = int(_read(f"{task}/schedstat").split()[1])
            except (OSError, IndexError):
                states.add(b"R")  # it ended just now, so it was running
                continue
            waited += waits[thread] - self._waits_seen.pop(thread, 0)
        threads_ended = bool(self._waits_seen)
        self._waits_seen = waits
        return waited, b"R" in states, threads_ended, b"D" in states


def _cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) returns on Linux, which Python does not offer."""
    return (~pid << 3) | 2


def _children(pid: int, thread: int) -> list[int]:
    try:
        return [*map(int, _read(f"/proc/{pid}/task/{thread}/children").split())]
    except OSError:
        return []


def _stat(path: str) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the state on. The name before it may hold anything."""
    return _read(path).rpartition(b")")[2].split(maxsplit=22)


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 32768)
    finally:
        os.close(descriptor)
