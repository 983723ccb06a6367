"""The temporary folder of one command, and how its bots are isolated."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hushroom.errors import HushroomError
from hushroom.isolation import janitor, runtime
from hushroom.isolation.sandbox import sandbox_problem
from hushroom.isolation.temporary import choose_temporary

SandboxMode = Literal["auto", "required", "off"]


@dataclass(frozen=True)
class Workspace:
    root: Path
    sandboxed: bool
    hidden: tuple[Path, ...]
    lifeline: int
    """The janitor waits until every process has closed this descriptor."""

    @property
    def shims(self) -> Path:
        return self.root / "bin"

    @property
    def isolation(self) -> str:
        return "sandbox" if self.sandboxed else "process"


def will_sandbox(mode: SandboxMode) -> bool:
    problem = None if mode == "off" else sandbox_problem()
    if problem and mode == "required":
        raise HushroomError(f"The sandbox is required, but {problem}.")
    return mode != "off" and not problem


@contextmanager
def open_workspace(mode: SandboxMode, private: Iterable[Path] = ()) -> Iterator[Workspace]:
    """`private` names folders that no seat may see, beside the user's home and this one."""
    sandboxed = will_sandbox(mode)
    root = Path(tempfile.mkdtemp(prefix="hushroom-", dir=choose_temporary().folder)).resolve()
    with subprocess.Popen(
        [sys.executable, "-P", janitor.__file__, str(root)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as sweeper:
        assert sweeper.stdin is not None
        hidden = {folder.resolve() for folder in (*private, Path.home(), Path.cwd(), root)}
        outermost = [one for one in hidden if not hidden.intersection(one.parents[:-2])]
        workspace = Workspace(root, sandboxed, tuple(sorted(outermost)), sweeper.stdin.fileno())
        runtime.write_shims(workspace.shims)
        runtime.compile_sdk()
        yield workspace
