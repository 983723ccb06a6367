"""The one interface for starting a team's code, and for ending all that it started."""

import contextlib
import ctypes
import os
import resource
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ClassVar

import psutil

from hushroom.isolation import runtime
from hushroom.match.conditions import MEGABYTE, Conditions
from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE

STACK_BYTES = 8 * MEGABYTE
USER = "bot"
OWN, TEMPORARY = "bot", "tmp"
"""The names of the two folders that a seat may write in."""
_PR_SET_CHILD_SUBREAPER = 36
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None

_FIXED_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that sets iterate alike for partners, and in an audit
    "PYTHONUNBUFFERED": "1",  # or a killed bot's last prints would be lost
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    # A thread for every core would be charged to the move, and break the limit on threads.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Program:
    """A bot that is built and ready to run on this machine."""

    hash: str
    command: tuple[str, ...]
    folder: Path
    reads: tuple[Path, ...] = ()
    """Its dependencies, and toolchains from outside the system's folders."""
    path: tuple[Path, ...] = ()
    python_path: tuple[Path, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    """What its toolchains need in the environment, as names and values."""
    uses_numpy: bool = False
    """If so, numpy may be loaded for it beforehand."""
    parameters: tuple[tuple[str, Any], ...] = ()

    def words(self) -> list[str]:
        first, *rest = self.command
        return [sys.executable if first in ("python", "python3") else first, *rest]

    def environment(self, scratch: Path, path: Sequence[Path | str]) -> dict[str, str]:
        """What it is given however it is isolated."""
        python_path = (*self.python_path, *runtime.import_folders())
        return {
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
            "PATH": os.pathsep.join(map(str, path)),
            "PYTHONPATH": os.pathsep.join(map(str, python_path)),
            **_FIXED_ENVIRONMENT,
            **dict(self.variables),
        }


class Child(ABC):
    """A team's running code, in a session of its own, with all its output on one pipe."""

    wrappers: ClassVar[int] = 0
    """How many of its first processes are the sandbox's."""

    def __init__(self, pid: int, output: IO[bytes]) -> None:
        self.pid, self.output = pid, output

    @abstractmethod
    def status(self) -> int | None:
        """Once it has ended, its exit status, or less than 0 for a signal."""

    def ending(self) -> str | None:
        """The same in words."""
        if (status := self.status()) is None:
            return None
        with contextlib.suppress(ValueError):
            return f"was ended by signal {signal.Signals(-status).name}"
        return f"exited with status {status}"

    def connected(self, pids: Sequence[int]) -> None:  # noqa: B027
        """Its bot is up, as these processes."""

    @abstractmethod
    def scratch_used(self) -> int:
        """The bytes that a seat has written, in its temporary folder and in its own."""

    @abstractmethod
    def open_folders(self) -> dict[str, int]:
        """Before it is killed: descriptors of OWN and TEMPORARY, of use until it is closed."""

    @abstractmethod
    def kill(self, descendants: Sequence[int]) -> None:
        """End it and its group. `descendants` must have been listed just now."""

    def close(self) -> None:
        """Once it is killed. What it wrote is gone."""
        self.output.close()


class SpawnedChild(Child):
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout is not None
        super().__init__(process.pid, process.stdout)
        self._process = process

    def status(self) -> int | None:
        return self._process.poll()

    def kill(self, descendants: Sequence[int]) -> None:
        kill_all([*descendants, -self.pid])
        self._process.wait()


class Isolation(ABC):
    name: ClassVar[str]
    """As results record it."""

    def prepare(self, programs: Iterable[Program]) -> None:  # noqa: B027
        """Do what is slow before the first of these is started, while no seat's clock runs."""

    def clear_up(self) -> None:
        """In a worker, between jobs: end whatever its seats have left behind."""
        end_all_children()

    @abstractmethod
    def start_seat(
        self, program: Program, conditions: Conditions, socket: Path, token: str
    ) -> Child:
        """Start a bot, in a copy of its folder that no other seat shares."""

    @abstractmethod
    def start_step(
        self, program: Program, scratch_bytes: int, network_files: Sequence[Path] | None
    ) -> Child:
        """Start a build or an install in the folder itself. With `network_files`, it is online."""


def open_folders_in(root: Path) -> dict[str, int]:
    folders = {}
    for name in (OWN, TEMPORARY):
        with contextlib.suppress(OSError):
            folders[name] = os.open(root / name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    return folders


def seat_variables(conditions: Conditions, socket: Path, token: str) -> dict[str, str]:
    return {
        ENDPOINT_VARIABLE: f"ipc://{socket}",
        TOKEN_VARIABLE: token,
        runtime.MEMORY_VARIABLE: str(conditions.memory_mb),
    }


def signal_all(pids: Sequence[int], number: int) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def spawn(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    prepare: Callable[[], None] | None = None,
    keep: Sequence[int] = (),
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,
        preexec_fn=prepare,
        pass_fds=keep,
    )


def become_a_parent() -> None:
    """For a process whose descendants run teams' code.

    They stay below it even when their parents exit, and they get the stack that the manual
    promises, whatever the organiser's shell has. Only root can lift a hard limit.
    """
    if _prctl is not None:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    for limits in ((STACK_BYTES, resource.RLIM_INFINITY), (STACK_BYTES, hard), (hard, hard)):
        with contextlib.suppress(ValueError, OSError):
            return resource.setrlimit(resource.RLIMIT_STACK, limits)


def stack_problem() -> str | None:
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if hard == resource.RLIM_INFINITY or hard >= STACK_BYTES or os.getuid() == 0:
        return None
    return (
        f"Bots are promised a stack of {STACK_BYTES // 1024:,} kB, but this shell's hard limit is "
        f"{hard // 1024:,}. Use a shell that has not run `ulimit -s`."
    )


def descendants_of(pid: int) -> list[int]:
    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def end_all_children() -> None:
    """For a worker, whose every child is a bot or was left behind by one."""
    while reap_children():
        kill_all(descendants_of(os.getpid()))


def reap_children() -> bool:
    """Returns whether any is still running."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def kill_all(pids: Sequence[int]) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)
