"""The limits that Slurm, systemd or a container puts on this process, in cgroups v1 and v2.

A limit may be set on our own group or on any above it, and the tightest one holds.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_ROOT = Path("/")
_MEMORY_FILES = (  # a limit, what counts against it, and the prefix of its lines in memory.stat
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)


def free_memory() -> int | None:
    """In bytes. Cached files count as free, since the kernel drops them to make room."""
    free = []
    for group in _groups("memory"):
        for limit_file, usage_file, prefix in _MEMORY_FILES:
            for limit in _numbers(group / limit_file):
                lines = re.findall(
                    rf"(?m)^{prefix}(?:in)?active_file (\d+)", _read(group / "memory.stat")
                )
                used = sum(_numbers(group / usage_file)) - sum(map(int, lines))
                free.append(max(0, limit - max(0, used)))
    return min(free, default=None)


def free_tasks() -> int | None:
    """How many more processes and threads may start."""
    free = [
        max(0, limit - sum(_numbers(group / "pids.current")))
        for group in _groups("pids")
        for limit in _numbers(group / "pids.max")
    ]
    return min(free, default=None)


def cpu_quota() -> float | None:
    """In cores."""
    quotas = []
    for group in _groups("cpu"):
        files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        match [number for name in files for number in _numbers(group / name)]:
            case [quota, period]:
                quotas.append(quota / period)
    return min(quotas, default=None)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of our group and of all that can be seen above it."""
    for line in _read(_ROOT / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        for top, folder in _mounts(controller if controllers else None):
            if Path(group).is_relative_to(top) and ".." not in Path(group).parts:
                below = Path(group).relative_to(top)
                yield from (folder / each for each in (below, *below.parents))


def _mounts(v1_controller: str | None) -> Iterator[tuple[str, Path]]:
    """Which group each mount shows, and where. See proc_pid_mountinfo(5)."""
    for line in _read(_ROOT / "proc/self/mountinfo").split("\n"):
        place, _, file_system = line.partition(" - ")
        kind, options = file_system.partition(" ")[0], file_system.rpartition(" ")[2].split(",")
        if (kind == "cgroup" and v1_controller in options) if v1_controller else kind == "cgroup2":
            top, folder = map(_unescaped, place.split(" ")[3:5])
            yield top, _ROOT / folder.lstrip("/")


def _unescaped(field: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), field)


def _numbers(file: Path) -> list[int]:
    """Without "max" and -1, which stand for no limit."""
    return [int(word) for word in _read(file).split() if word.isdecimal()]


def _read(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""
