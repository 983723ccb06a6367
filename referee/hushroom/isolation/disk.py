"""A bot's files: copying them, and how much room they take while it may be changing them."""

import contextlib
import mmap
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from hushroom.systems import system

FILE_COST_BYTES = 1024  # the kernel's memory for a file, however empty


def used_by_folder(folder: Path) -> int:
    return sum(system.size_on_disk(entry) + FILE_COST_BYTES for entry in _entries(folder))


def size_of_a_copy(folder: Path) -> int:
    """A sparse file counts in full, as copying it fills the holes."""
    return sum(entry.st_size for entry in _entries(folder))


def size_in_memory(folder: Path) -> int:
    """What `sandbox.used_by_file_system` gives for a tmpfs that holds a copy of it."""
    pages = [-(-e.st_size // mmap.PAGESIZE) * stat.S_ISREG(e.st_mode) for e in _entries(folder)]
    return sum(pages) * mmap.PAGESIZE + len(pages) * FILE_COST_BYTES


def mirror(folder: Path, copy: Path) -> Iterator[tuple[Path, Path]]:
    """Make its subfolders and links in `copy`, and yield each file with its place there.

    A build can leave pipes, sockets and files that nobody may read. Those are left out.
    """
    for parent, folders, names in os.walk(folder):
        (inside := copy / Path(parent).relative_to(folder)).mkdir()
        for entry in (Path(parent, name) for name in folders + names):
            if os.path.islink(entry):
                (inside / entry.name).symlink_to(entry.readlink())
            elif os.path.isfile(entry) and entry.stat().st_mode & stat.S_IRUSR:
                yield entry, inside / entry.name


def _entries(folder: Path) -> Iterator[os.stat_result]:
    for parent, folders, names in os.walk(folder):
        for name in folders + names:
            with contextlib.suppress(OSError):
                yield os.lstat(os.path.join(parent, name))
