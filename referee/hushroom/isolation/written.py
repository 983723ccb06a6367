"""What a seat wrote, once it has ended. None of it is trusted: only plain files are ever read."""

import os
import stat
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hushroom.isolation.disk import FILE_COST_BYTES
from hushroom.isolation.launch import OWN, Program
from hushroom.isolation.runtime import python_folders
from hushroom.isolation.sandbox import SCRATCH
from hushroom.systems import system

KEPT, DROPPED = "kept", "dropped"
_DEEPEST = 32


class Keeping(NamedTuple):
    folder: Path | None
    """With None, it only finds out whether anything was written."""


class _Entry(NamedTuple):
    path: Path
    """It begins with the name of one of the seat's two folders."""
    parent: system.Folder
    facts: os.stat_result


@dataclass(frozen=True)
class Keeper:
    """For one process of one seat."""

    program: Program
    destination: Path | None
    most_bytes: int
    tally: Counter[str]
    """Files by their fate: KEPT, DROPPED, or why they were left out."""

    def collect(self, folders: dict[str, system.Folder]) -> None:
        """It closes those folders."""
        try:
            with closing(self._written(folders)) as entries:
                if self.destination is not None:
                    self._copy(entries, self.destination)
                elif any(entries):
                    self.tally[DROPPED] += 1
        finally:
            for folder in folders.values():
                system.close_folder(folder)

    def _written(self, folders: dict[str, system.Folder]) -> Generator[_Entry, None, None]:
        # A sandbox's scratch holds a stub for each of these that lies in the machine's own /tmp.
        shown = {*python_folders(), *self.program.reads}
        for name, folder in folders.items():
            for entry in _walk(folder, ".", Path(name), os.stat(folder).st_dev):
                inside = entry.path.relative_to(name)
                if name == OWN:
                    if not _is_as_built(entry.facts, self.program.folder / inside):
                        yield entry
                elif SCRATCH / inside not in shown:
                    yield entry

    def _copy(self, entries: Iterator[_Entry], destination: Path) -> None:
        room, folder = self.most_bytes, None
        counted: set[Path] = set()
        for entry in entries:
            new = {entry.path, *entry.path.parents[:-2]} - counted
            cost = entry.facts.st_size + FILE_COST_BYTES * len(new)  # holes and hard links count
            if stat.S_ISDIR(entry.facts.st_mode):
                fate = "too deep, or not readable"
            elif not stat.S_ISREG(entry.facts.st_mode):
                fate = "not a plain file"
            elif cost > room:
                fate = "past --scratch-mb"
            else:
                room -= cost
                counted |= new
                try:
                    folder = folder or _new_folder(destination)
                    _copy_file(entry, folder / entry.path)
                    fate = KEPT
                except OSError as error:
                    fate = str(error.strerror).lower()
            self.tally[fate] += 1


def _walk(parent: system.Folder, name: str, path: Path, device: int) -> Iterator[_Entry]:
    """All but the folders that it can enter. No link can lead it away."""
    try:
        facts = system.stat_entry(name, parent)
    except OSError:
        return
    folder = None
    if stat.S_ISDIR(facts.st_mode):
        if facts.st_dev != device:  # one of our own mounts
            return
        if len(path.parts) <= _DEEPEST:
            with suppress(OSError):
                folder = system.open_folder(name, parent)
    if folder is None:
        yield _Entry(path, parent, facts)
        return
    try:
        for child in sorted(os.listdir(folder)):
            yield from _walk(folder, child, path / child, device)
    finally:
        system.close_folder(folder)


def _is_as_built(facts: os.stat_result, original: Path) -> bool:
    try:
        built = original.lstat()
    except OSError:
        return False
    if stat.S_ISLNK(facts.st_mode):  # its own link, or ours to a file that was too big to copy
        return True
    return (facts.st_size, facts.st_mtime_ns) == (built.st_size, built.st_mtime_ns)


def _new_folder(wanted: Path) -> Path:
    """A batch is played again if its worker is lost, and what it left must not be written over."""
    for number in count(1):
        folder = wanted if number == 1 else wanted.with_name(f"{wanted.name}-again-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _copy_file(entry: _Entry, place: Path) -> None:
    """Its bytes alone: not its owner, nor its right to be run."""
    with open(system.open_entry(entry.path.name, entry.parent), "rb") as source:
        if not os.path.samestat(os.fstat(source.fileno()), entry.facts):
            raise OSError(0, "it was still being changed")
        place.parent.mkdir(parents=True, exist_ok=True)
        with place.open("xb") as copy:
            left = entry.facts.st_size
            while data := source.read(min(left, 1 << 20)):
                left -= copy.write(data)
