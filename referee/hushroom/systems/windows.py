"""Windows. `posix.py` says what each name is for."""

import sys

assert sys.platform == "win32"

import contextlib
import errno
import msvcrt
import os
import re
import shutil
import stat
import subprocess
from collections.abc import Callable, Sequence
from multiprocessing.connection import PipeConnection
from pathlib import Path
from typing import IO, Any, cast

import psutil

from hushroom.errors import HushroomError
from hushroom.systems import loopback
from hushroom.systems.job_object import JobObject
from hushroom.systems.shells import Cmd, PowerShell, Shell, WindowsShell

NAME = "Windows"
SANDBOX_REMEDY = "Run graded competitions on a Linux machine, or in WSL"
DESCRIPTOR_REMEDY = "Run Hushroom in WSL"
MOST_WORKERS = 60  # the runner can wait for 63 things at once
OUT_OF_TIME = (1816, 0xC0000044)  # ERROR_NOT_ENOUGH_QUOTA and STATUS_QUOTA_EXCEEDED
READER_LEFT = (errno.EPIPE, errno.EINVAL)
PATH_TOO_LONG = (errno.ENOENT, errno.EINVAL)
OUTPUT_ENCODING: str | None = "utf-8"  # the locale's cannot hold every team's name
_MOST_SOCKETS = 512  # in one call of Python's select()
_SHELLS = {"cmd": Cmd, "bash": WindowsShell, "pwsh": PowerShell, "powershell": PowerShell}
_POSIX_ONLY = {"sh", "bash", "java", "javac", "jq", "cc", "make", "pkg-config"}
_BAD_NAME = re.compile(
    r'[\x00-\x1f<>:"\\|?*]|[. ](/|$)|(^|/)(con|prn|aux|nul|(com|lpt)[1-9]) *([./]|$)', re.IGNORECASE
)


def shell() -> Shell:
    """The nearest one above this process."""
    process = psutil.Process()
    with contextlib.suppress(psutil.Error, OSError):
        while parent := process.parent():
            if kind := _SHELLS.get(Path(*parent.cmdline()[:1]).stem.lower()):
                return kind()
            process = parent
    return PowerShell()


def require_posix(needed_by: str) -> None:
    raise HushroomError(f"{needed_by} cannot run on Windows. Run Hushroom in WSL for this.")


def remedy_for_lack_of(need: str) -> str | None:
    if need in _POSIX_ONLY or need.endswith(".h"):
        return "On Windows, run Hushroom in WSL for this."
    return f"Install {need} and put it on the PATH, or run Hushroom in WSL."


# Processes

APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}  # a hidden console


def start_worker(command: Sequence[str], line: int, lifeline: int) -> "subprocess.Popen[bytes]":
    handles = [line, msvcrt.get_osfhandle(lifeline)]
    for handle in handles:
        os.set_handle_inheritable(handle, True)
    return subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=sys.__stderr__ or subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
        **APART,
    )


def inherited_line(line: int) -> Any:
    return PipeConnection(line)


def stop_worker() -> None:
    os._exit(0)  # which closes its jobs


def become_a_parent() -> None:
    """So that a bot is never outside every job, even for a moment."""
    JobObject().add(os.getpid())


def reap_children() -> bool:
    return False  # each ended with its job


def kill_all(pids: Sequence[int]) -> None:
    _for_each(pids, psutil.Process.kill)


def ask_where(pids: Sequence[int]) -> None:
    pass  # there is no harmless signal


def suspend(pids: Sequence[int]) -> None:
    _for_each(pids, psutil.Process.suspend)


def resume(pids: Sequence[int]) -> None:
    _for_each(pids, psutil.Process.resume)


def _for_each(pids: Sequence[int], act: Callable[[psutil.Process], None]) -> None:
    for pid in pids:
        with contextlib.suppress(psutil.Error, OSError):
            act(psutil.Process(pid))


# Limits


def limit_self(memory: int, cpu_seconds: int | None = None) -> None:
    JobObject(memory, cpu_seconds).add(os.getpid())


def raise_descriptor_limit() -> int:
    return _MOST_SOCKETS


def thread_limit() -> int | None:
    return None


def stack_problem() -> str | None:
    return None


# Sockets and pipes

Port = loopback.Port
READABLE = 1


def new_poll() -> tuple[Any, int]:
    return loopback.Poll(), 1


def pollable(pipe: IO[bytes]) -> IO[bytes]:
    return cast(IO[bytes], loopback.Relay(pipe))


def stop_blocking(pipe: IO[bytes]) -> None:
    pass  # it never did


# Files

Folder = Path  # no process of the seat's is left to swap a link in


def open_folder(name: str, parent: Folder | None = None) -> Folder:
    folder = Path(parent or "", name)
    if folder.lstat().st_file_attributes & stat.FILE_ATTRIBUTE_REPARSE_POINT:
        raise NotADirectoryError
    os.scandir(folder).close()
    return folder


def close_folder(folder: Folder) -> None:
    pass


def open_entry(name: str, parent: Folder) -> int:
    return os.open(parent / name, os.O_RDONLY | os.O_BINARY)


def stat_entry(name: str, parent: Folder) -> os.stat_result:
    return (parent / name).lstat()


def size_on_disk(file: os.stat_result) -> int:
    return file.st_size


def link_folder(place: Path, folder: Path) -> None:
    shutil.copytree(folder, place)  # a link needs a privilege


def can_name(name: str) -> bool:
    return not _BAD_NAME.search(name)


def lock(descriptor: int) -> None:
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except PermissionError:
        raise BlockingIOError from None


def remove_lock(name: str, descriptor: int) -> None:
    os.close(descriptor)
    with contextlib.suppress(OSError):  # it stays if another process has opened it meanwhile
        os.unlink(name)


def workspace_name_problem(folder: Path) -> str | None:
    return "has a semicolon in its path" if ";" in str(folder) else None


def socket_problem(folder: Path) -> str | None:
    return None
