"""Starting a team's code, with or without the sandbox, and ending all that it started."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from hushroom.isolation import runtime, sandbox
from hushroom.isolation.janitor import RUN_VARIABLE
from hushroom.isolation.sandbox import Confinement
from hushroom.isolation.workspace import Workspace

BOT_FOLDER = Path("/bot")
_SHIMS = Path("/run/hushroom/bin")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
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


def launch(
    program: Program,
    workspace: Workspace,
    confinement: Confinement,
    variables: Mapping[str, str],
    scratch: Path | None,
) -> "subprocess.Popen[bytes]":
    """Start it in a session of its own, with all its output on one pipe.

    `confinement` applies in a sandbox, and `scratch` is the folder to use without one.
    """
    command = [*program.command]
    if command[0] in ("python", "python3"):
        command[0] = sys.executable
    if workspace.sandboxed:
        shown = {path: path for path in program.reads} | {_SHIMS: workspace.shims}
        if BOT_FOLDER not in confinement.writable:
            shown[BOT_FOLDER] = program.folder
        shown |= confinement.readable
        command = sandbox.confine(
            command, replace(confinement, readable=shown, hidden=workspace.hidden)
        )
        path = _joined([_SHIMS, *program.path, *_SYSTEM_PATH])
        environment = {"PATH": path, "LANG": "C.UTF-8"}
        scratch = sandbox.SCRATCH
    else:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HUSHROOM_")}
        environment["PATH"] = _joined([workspace.shims, *program.path, *os.get_exec_path()])
        environment[RUN_VARIABLE] = str(workspace.root)
    python_path = _joined([*program.python_path, *runtime.import_folders()])
    environment |= {"HOME": str(scratch), "TMPDIR": str(scratch), "PYTHONPATH": python_path}
    return subprocess.Popen(
        command,
        cwd=program.folder,
        env=environment | dict(program.variables) | _FIXED_ENVIRONMENT | {**variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,
        preexec_fn=None if workspace.sandboxed else adopt_orphans,
    )


def adopt_orphans() -> None:
    """Keep this process's descendants below it even when their parents exit."""
    if _prctl is not None:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def kill(process: "subprocess.Popen[bytes]", descendants: Sequence[int]) -> None:
    """End a launched process and its group. `descendants` must have been listed just now."""
    for pid in [*descendants, -process.pid]:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)
    process.wait()


def descendants_of(pid: int) -> list[int]:
    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.Error:
        return []


def end_all_children() -> None:
    """For a worker, whose every child is a bot or was left behind by one."""
    while True:
        try:
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        except ChildProcessError:
            return
        for pid in descendants_of(os.getpid()):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)


def describe_exit(status: int, *, sandboxed: bool) -> str:
    number = status - 128 if sandboxed and status > 128 else -status
    with contextlib.suppress(ValueError):
        return f"was ended by signal {signal.Signals(number).name}"
    return f"exited with status {status}"


def _joined(folders: Sequence[Path | str]) -> str:
    return os.pathsep.join(map(str, folders))
