"""Linux and macOS."""

import sys

assert sys.platform != "win32"

import contextlib
import ctypes
import errno
import fcntl
import os
import platform
import re
import resource
import secrets
import select
import signal
import socket
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from hushroom.systems.shells import Shell

NAME = "macOS" if sys.platform == "darwin" else f"Linux on {platform.machine()}"
SANDBOX_REMEDY = "Run graded competitions on a Linux machine"
DESCRIPTOR_REMEDY = "Raise the hard limit (`ulimit -Hn`, or nofile in /etc/security/limits.conf)"
MOST_WORKERS = sys.maxsize
OUT_OF_TIME = (-signal.SIGXCPU,)
"""How a process ends that passes the time of `limit_self`."""
READER_LEFT = (errno.EPIPE,)
PATH_TOO_LONG = (errno.ENAMETOOLONG,)
OUTPUT_ENCODING: str | None = None
"""For a file or a pipe. None is the locale's."""
STACK_BYTES = 8 * 2**20
_MOST_DESCRIPTORS = 65_536
_LONGEST_FOLDER = 60  # a socket's whole path must fit in 103 bytes
# The path goes into PATH, ZeroMQ endpoints and teams' build scripts, under any locale.
_PLAIN_PATH = re.compile(r"[\w/.+@-]+", re.ASCII)
_SAFELY = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
_PR_SET_CHILD_SUBREAPER = 36
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def shell() -> Shell:
    return Shell()


def require_posix(needed_by: str) -> None:
    """For a feature that forks, or has Unix sockets of its own. Elsewhere it is refused."""


def remedy_for_lack_of(need: str) -> str | None:
    """For a tool or a header, where apt and Homebrew are not the answer."""
    return None


# Processes

APART: dict[str, Any] = {"start_new_session": True}
"""For Popen: a process that neither Ctrl-C nor the closing of the terminal reaches."""


def start_worker(command: Sequence[str], line: int, lifeline: int) -> "subprocess.Popen[bytes]":
    """It inherits its end of a `multiprocessing.Pipe`, and a descriptor that it only holds open."""
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=sys.__stderr__, pass_fds=(line, lifeline), **APART
    )


def inherited_line(line: int) -> Any:
    from multiprocessing.connection import Connection  # slow to load, and most commands never do

    return Connection(line)


def stop_worker() -> None:
    """From any of its own threads."""
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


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


def reap_children() -> bool:
    """Returns whether any is still running."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def kill_all(pids: Sequence[int]) -> None:
    _signal(pids, signal.SIGKILL)


def ask_where(pids: Sequence[int]) -> None:
    """The Python SDK prints where its bot is. Other programs ignore it."""
    _signal(pids, signal.SIGURG)


def suspend(pids: Sequence[int]) -> None:
    _signal(pids, signal.SIGSTOP)


def resume(pids: Sequence[int]) -> None:
    _signal(pids, signal.SIGCONT)


def _signal(pids: Sequence[int], number: int) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


# Limits


def limit_self(memory: int, cpu_seconds: int | None = None) -> None:
    wanted = {resource.RLIMIT_DATA: memory, resource.RLIMIT_CPU: cpu_seconds}
    for limit, most in (wanted | {resource.RLIMIT_CORE: 0}).items():
        if most is not None:
            with contextlib.suppress(ValueError, OSError):  # the hard limit is lower already
                resource.setrlimit(limit, (most, resource.getrlimit(limit)[1]))


def raise_descriptor_limit() -> int:
    """As far as this process may. Returns the new limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = _MOST_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _MOST_DESCRIPTORS)
    for wanted in (most, min(most, 10_240)):  # macOS refuses more, whatever its hard limit says
        if wanted > soft:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
    return soft


def thread_limit() -> int | None:
    tasks = resource.getrlimit(resource.RLIMIT_NPROC)[0]
    return tasks if os.getuid() and tasks > 0 else None


def stack_problem() -> str | None:
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    if hard == resource.RLIM_INFINITY or hard >= STACK_BYTES or os.getuid() == 0:
        return None
    return (
        f"Bots are promised a stack of {STACK_BYTES // 1024:,} kB, but this shell's hard limit is "
        f"{hard // 1024:,}. Use a shell that has not run `ulimit -s`."
    )


# Sockets and pipes


class Port:
    """Where one seat is reached: a Unix socket in the workspace."""

    is_private = True
    """Whether other users' processes are kept from connecting."""

    def __init__(self, folder: Path) -> None:
        # The name is random so that it says nothing about the seat's place at the table.
        self._path = folder / secrets.token_hex(8)
        self.endpoint = f"ipc://{self._path}"

    def listen(self) -> socket.socket:
        listener = socket.socket(socket.AF_UNIX)
        listener.setblocking(False)
        listener.bind(str(self._path))
        listener.listen(1)
        return listener

    def stop_listening(self, listener: socket.socket) -> None:
        listener.close()
        self._path.unlink(missing_ok=True)

    def close(self) -> None:
        """Once nothing will listen here again."""


READABLE = select.POLLIN


def new_poll() -> tuple[Any, int]:
    """Something like `select.poll()`, and the units of its timeout in a second.

    epoll where there is one, since `poll` looks at every seat of a big room on each call.
    """
    return (select.epoll(), 1) if hasattr(select, "epoll") else (select.poll(), 1000)


def pollable(pipe: IO[bytes]) -> IO[bytes]:
    """What to read in its place, so that it can be waited for along with sockets."""
    return pipe


def stop_blocking(pipe: IO[bytes]) -> None:
    """For what `pollable` gave."""
    os.set_blocking(pipe.fileno(), False)


# Files

Folder = int
"""An open one, which no link can lead away from."""


def open_folder(name: str, parent: Folder | None = None) -> Folder:
    return os.open(name, _SAFELY | os.O_DIRECTORY, dir_fd=parent)


def close_folder(folder: Folder) -> None:
    os.close(folder)


def open_entry(name: str, parent: Folder) -> int:
    return os.open(name, _SAFELY, dir_fd=parent)


def stat_entry(name: str, parent: Folder) -> os.stat_result:
    return os.stat(name, dir_fd=parent, follow_symlinks=False)


def size_on_disk(file: os.stat_result) -> int:
    return file.st_blocks * 512


def link_folder(place: Path, folder: Path) -> None:
    place.symlink_to(folder)


def can_name(name: str) -> bool:
    """Whether a file can have this relative path, with / between its parts."""
    return True


def lock(descriptor: int) -> None:
    """Until it is closed. Raises BlockingIOError if another process holds it."""
    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def remove_lock(name: str, descriptor: int) -> None:
    with contextlib.suppress(OSError):
        os.unlink(name)
    os.close(descriptor)


def workspace_name_problem(folder: Path) -> str | None:
    if not _PLAIN_PATH.fullmatch(str(folder)):
        return "has a space or a special character in its path"
    return "has too long a path for a socket" if len(str(folder)) > _LONGEST_FOLDER else None


def socket_problem(folder: Path) -> str | None:
    try:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"{folder}/socket")
    except OSError as error:
        return f"cannot hold sockets ({error.strerror})"
    return None
