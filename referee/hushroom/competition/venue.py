"""Opening a site, and telling the user what it cannot guarantee."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hushroom.competition.observer import Observer
from hushroom.table.sandbox import sandbox_problem
from hushroom.table.site import SandboxMode, Site, open_site
from hushroom.table.tree import can_measure_waiting


@contextmanager
def open_venue(
    mode: SandboxMode, observer: Observer, private: Iterable[Path] = ()
) -> Iterator[Site]:
    with open_site(mode, private) as site:
        if mode == "auto" and not site.sandboxed:
            observer.note(
                "Bots run in separate processes but with no sandbox, so they can reach your files "
                f"and each other: {sandbox_problem()}."
            )
        if not can_measure_waiting():
            observer.note("Moves are timed by the wall clock here, so keep this machine quiet.")
        yield site
