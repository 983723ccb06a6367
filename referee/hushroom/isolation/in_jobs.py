"""On Windows: no sandbox, but a Job Object for each seat and each build."""

import sys

assert sys.platform == "win32"

import errno
import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import psutil

from hushroom.isolation.launch import TEMPORARY, Child, Program
from hushroom.isolation.plain import Plain, PlainChild
from hushroom.isolation.tree import ProcessTree
from hushroom.systems.job_object import JobObject
from hushroom.systems.loopback import Relay

_CREATE_SUSPENDED = 0x4
_ENDINGS = (".exe", ".com", ".bat", ".cmd")
_CRASHES = 0xC0000000  # statuses from here up are known by their hexadecimal
_DYING_SECONDS = 10


class InJobs(Plain):
    leaves_strays = False

    def _spawn(
        self, program: Program, folder: Path, environment: dict[str, str], own: Path, used: int
    ) -> Child:
        path = [str(Path(sys.executable).parent), *environment["PATH"].split(os.pathsep)]
        homes = dict.fromkeys(("TEMP", "TMP", "USERPROFILE"), str(own / TEMPORARY))
        first, *rest = program.words()
        process = subprocess.Popen(
            [_find(first, [folder] if "/" in first else map(Path, path)), *rest],
            cwd=folder,
            env=environment | homes | {"PATH": os.pathsep.join(path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            # It must be in its job before it can start anything. Ctrl-C is the runner's to handle.
            creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
        )
        try:
            (job := JobObject()).add(process.pid)
            psutil.Process(process.pid).resume()
        except BaseException:
            process.kill()
            raise
        return _JobChild(process, own, used, job)


class _JobChild(PlainChild):
    def __init__(
        self, process: "subprocess.Popen[bytes]", own: Path, used_at_first: int, job: JobObject
    ) -> None:
        super().__init__(process, own, used_at_first)
        self._job = job

    def ending(self) -> str | None:
        status = self.status() or 0
        return f"crashed with status {status:#X}" if status >= _CRASHES else super().ending()

    def tree(self) -> ProcessTree:
        return _JobTree(self.pid, self._job)

    def kill(self, descendants: Sequence[int]) -> None:
        self._job.kill()
        self._process.wait()
        deadline = time.monotonic() + _DYING_SECONDS
        while self._job.pids() and time.monotonic() < deadline:  # or its folder is still in use
            time.sleep(0.002)
        assert isinstance(self.output, Relay)
        self.output.expect_end()

    def close(self) -> None:
        self._job.close()
        super().close()


class _JobTree(ProcessTree):
    """It also has the processes whose parents have ended."""

    def __init__(self, root: int, job: JobObject) -> None:
        super().__init__(root, wrappers=0)
        self._job = job

    def _members(self) -> Iterable[int]:
        return self._job.pids()


def _find(name: str, folders: Iterable[Path]) -> str:
    """Windows would look in the referee's own folder and PATH, and not in the bot's."""
    endings = ("",) if name.lower().endswith(_ENDINGS) else (*_ENDINGS, *[""] * ("/" in name))
    for file in (folder / f"{name}{ending}" for folder in folders for ending in endings):
        if os.path.isfile(file):
            return str(file)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
