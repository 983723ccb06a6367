"""How many seats and workers this machine holds."""

import contextlib
import math
import os
from typing import NamedTuple

import psutil

from hushroom.errors import InputError
from hushroom.isolation import cgroups
from hushroom.match.conditions import MEGABYTE
from hushroom.systems import system

DESCRIPTORS_PER_SEAT = 4
SPARE_DESCRIPTORS = 64
SEAT_BYTES = 12 * MEGABYTE  # a light Python bot with its sandbox, if it cannot be forked
TASKS_PER_SEAT = 5


class Bound(NamedTuple):
    seats: int
    cause: str
    remedy: str


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def default_workers() -> int:
    """How many tables this machine can keep busy at once."""
    cores = len(usable_cores())
    return min(cores, math.ceil(cgroups.cpu_quota() or cores))


def pin(thread: int, cores: list[int]) -> None:
    if hasattr(os, "sched_setaffinity"):
        with contextlib.suppress(OSError):
            os.sched_setaffinity(thread, cores)


def descriptor_bound() -> Bound:
    """For one room, since each worker has descriptors of its own."""
    limit = system.raise_descriptor_limit()
    return Bound(
        max(0, limit - SPARE_DESCRIPTORS) // DESCRIPTORS_PER_SEAT,
        f"the limit of {limit:,} open files",
        system.DESCRIPTOR_REMEDY,
    )


def shared_bounds() -> list[Bound]:
    """For all rooms together."""
    memory = psutil.virtual_memory().available
    remedy = "Close other programs, or use a bigger machine"
    if (allowed := cgroups.free_memory()) is not None and allowed < memory:
        memory, remedy = allowed, "Give this job or container more memory"
    bounds = [Bound(memory // SEAT_BYTES, f"the {memory // MEGABYTE:,} MB of free memory", remedy)]
    if tasks := system.thread_limit():
        cause = f"the limit of {tasks:,} threads"
        bounds.append(Bound(tasks // TASKS_PER_SEAT, cause, "Raise it (`ulimit -u`)"))
    if (left := cgroups.free_tasks()) is not None:
        remedy = "Raise this job's or container's limit on pids (TasksMax in systemd)"
        bounds.append(
            Bound(left // TASKS_PER_SEAT, f"the allowance of {left:,} more threads", remedy)
        )
    return bounds


def workers_that_fit(seats: int, wanted: int) -> int:
    """Refuses at once if not even one room of this size fits."""
    shared = shared_bounds()
    tightest = min(descriptor_bound(), *shared)
    if seats > tightest.seats:
        raise too_big(seats, tightest)
    return min(wanted, min(shared).seats // seats)


def too_big(seats: int, bound: Bound, where: str = "") -> InputError:
    return InputError(
        f"A room of {seats:,} does not fit{where}: {bound.cause} allows {bound.seats:,} seats. "
        f"{bound.remedy}, or play a smaller room."
    )
