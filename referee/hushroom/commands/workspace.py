"""Opening a workspace, and telling the user what it cannot guarantee."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hushroom.isolation.sandbox import sandbox_problem
from hushroom.isolation.tree import can_measure_waiting
from hushroom.isolation.workspace import SandboxMode, Workspace, open_workspace
from hushroom.running.observer import Observer
from hushroom.systems import system


@contextmanager
def open_workspace_for(
    mode: SandboxMode, observer: Observer, private: Iterable[Path] = ()
) -> Iterator[Workspace]:
    with open_workspace(mode, private) as workspace:
        if mode == "auto" and (problem := sandbox_problem()):
            observer.note(
                "Bots run in separate processes but with no sandbox, so they can reach your files "
                f"and each other: {problem}."
            )
        if not can_measure_waiting():
            observer.note("Moves are timed by the wall clock here, so keep this machine quiet.")
        if problem := system.stack_problem():
            observer.note(problem)
        yield workspace
