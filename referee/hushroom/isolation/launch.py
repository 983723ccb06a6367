"""The one interface for starting a team's code, and for ending all that it started."""

import contextlib
import os
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ClassVar

from hushroom.isolation import runtime
from hushroom.isolation.linux_tree import LinuxTree
from hushroom.isolation.tree import ProcessTree, can_measure_waiting, descendants_of
from hushroom.match.conditions import Conditions
from hushroom.systems import system
from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE

USER = "bot"
OWN, TEMPORARY = "bot", "tmp"
"""The names of the two folders that a seat may write in."""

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

    def tree(self) -> ProcessTree:
        """A new measure of its processes."""
        return (LinuxTree if can_measure_waiting() else ProcessTree)(self.pid, self.wrappers)

    def connected(self, pids: Sequence[int]) -> None:  # noqa: B027
        """Its bot is up, as these processes."""

    @abstractmethod
    def scratch_used(self) -> int:
        """The bytes that a seat has written, in its temporary folder and in its own."""

    @abstractmethod
    def open_folders(self) -> dict[str, system.Folder]:
        """Before it is killed: OWN and TEMPORARY, of use until it is closed."""

    @abstractmethod
    def kill(self, descendants: Sequence[int]) -> None:
        """End it and its group. `descendants` must have been listed just now."""

    def close(self) -> None:
        """Once it is killed. What it wrote is gone."""
        self.output.close()


class SpawnedChild(Child):
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout is not None
        super().__init__(process.pid, system.pollable(process.stdout))
        self._process = process

    def status(self) -> int | None:
        return self._process.poll()

    def kill(self, descendants: Sequence[int]) -> None:
        system.kill_all([*descendants, -self.pid])
        self._process.wait()


class Isolation(ABC):
    name: ClassVar[str]
    """As results record it."""
    leaves_strays: ClassVar[bool] = False
    """Whether a bot's processes can outlive a worker that is killed."""

    def prepare(self, programs: Iterable[Program]) -> None:  # noqa: B027
        """Do what is slow before the first of these is started, while no seat's clock runs."""

    def clear_up(self) -> None:
        """In a worker, between jobs: end whatever its seats have left behind."""
        end_all_children()

    @abstractmethod
    def start_seat(
        self, program: Program, conditions: Conditions, endpoint: str, token: str
    ) -> Child:
        """Start a bot, in a copy of its folder that no other seat shares."""

    @abstractmethod
    def start_step(
        self, program: Program, scratch_bytes: int, network_files: Sequence[Path] | None
    ) -> Child:
        """Start a build or an install in the folder itself. With `network_files`, it is online."""


def open_folders_in(root: Path) -> dict[str, system.Folder]:
    folders = {}
    for name in (OWN, TEMPORARY):
        with contextlib.suppress(OSError):
            folders[name] = system.open_folder(str(root / name))
    return folders


def seat_variables(conditions: Conditions, endpoint: str, token: str) -> dict[str, str]:
    return {
        ENDPOINT_VARIABLE: endpoint,
        TOKEN_VARIABLE: token,
        runtime.MEMORY_VARIABLE: str(conditions.memory_mb),
    }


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


def end_all_children() -> None:
    """For a worker, whose every child is a bot or was left behind by one."""
    while system.reap_children():
        system.kill_all(descendants_of(os.getpid()))
