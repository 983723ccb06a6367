"""How much room a bot's files take, while it may still be changing them."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

_FILE_COST_BYTES = 1024  # the kernel's memory for a file, however empty


def used_by_folder(folder: Path) -> int:
    return sum(entry.st_blocks * 512 + _FILE_COST_BYTES for entry in _entries(folder))


def used_by_file_system(descriptor: int) -> int:
    usage = os.statvfs(descriptor)
    files = usage.f_files - usage.f_ffree
    return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + files * _FILE_COST_BYTES


def size_of_a_copy(folder: Path) -> int:
    """A sparse file counts in full, as copying it fills the holes."""
    return sum(entry.st_size for entry in _entries(folder))


def _entries(folder: Path) -> Iterator[os.stat_result]:
    for parent, folders, names in os.walk(folder):
        for name in folders + names:
            with contextlib.suppress(OSError):
                yield os.lstat(os.path.join(parent, name))
