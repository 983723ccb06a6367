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
from hushroom.isolation import forked, janitor, runtime
from hushroom.isolation.launch import Isolation
from hushroom.isolation.sandbox import sandbox_problem
from hushroom.isolation.sandboxed import Sandboxed
from hushroom.isolation.temporary import choose_temporary
from hushroom.systems import system

if sys.platform == "win32":
    from hushroom.isolation.in_jobs import InJobs as Plain
else:
    from hushroom.isolation.plain import Plain

SandboxMode = Literal["auto", "required", "off"]


@dataclass(frozen=True)
class Workspace:
    root: Path
    isolation: Isolation
    lifeline: int
    """The janitor waits until every process has closed this descriptor."""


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
    strays = Plain.leaves_strays and not sandboxed
    with subprocess.Popen(
        [sys.executable, "-P", janitor.__file__, str(root), "strays" * strays],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **system.APART,
    ) as sweeper:
        assert sweeper.stdin is not None
        hidden = {folder.resolve() for folder in (*private, Path.home(), Path.cwd(), root)}
        outermost = [one for one in hidden if not hidden.intersection(one.parents[:-2])]
        runtime.write_shims(shims := root / "bin")
        runtime.compile_sdk()
        kind = forked.Forked if forked.is_wanted() else Sandboxed
        isolation = kind(root, shims, tuple(sorted(outermost))) if sandboxed else Plain(root, shims)
        yield Workspace(root, isolation, sweeper.stdin.fileno())
