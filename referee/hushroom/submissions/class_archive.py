"""A whole class in one archive, as a course system's download is."""

import errno
import os
import tempfile
from pathlib import Path
from typing import IO, NamedTuple

from hushroom.errors import InputError
from hushroom.submissions import contents
from hushroom.submissions.files import unpacked
from hushroom.submissions.intake import is_from_course_system, team_name
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.unusable import Unusable
from hushroom.systems import system

MAX_MEGABYTES = 4000
_PIECE = 2**20
_NAME_ERRORS = (*system.PATH_TOO_LONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EILSEQ)


class Unpacked(NamedTuple):
    folder: Path
    left_out: list[str]
    """Entries whose names no file can have. One team's must not stop the class."""


def unpack_class(archive: Path, scratch: Path) -> Unpacked:
    """A submission's own limits apply later, when it is read from the folder."""
    folder = Path(tempfile.mkdtemp(dir=scratch), team_name(archive).strip(".") or "class")
    folder.mkdir()
    left_out = []
    try:
        with unpacked(archive, scratch, "class", MAX_MEGABYTES) as (sizes, source):
            for name, size in sizes.items():
                end = source.tell() + size
                if not _write(folder, name, source, size):
                    left_out.append(name[:100])
                source.seek(end)
    except Unusable as problem:
        cause = problem.reason.rpartition(". ")[0] or problem.reason  # its remedy is for a student
        raise InputError(
            f"{archive} cannot be unpacked. {cause.rstrip('.')}. Download it again, or unpack it "
            "yourself and give the folder."
        ) from None
    folder = _unwrapped(folder)
    if (folder / FILE_NAME).exists():
        raise InputError(f"{archive} is one bot. Give an archive or a folder of all submissions.")
    return Unpacked(folder, left_out)


def _write(folder: Path, name: str, source: IO[bytes], size: int) -> bool:
    if not system.can_name(name):
        return False
    path = folder / name
    try:
        contents.check_name(name.removesuffix("/"))
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            with path.open("xb") as file:
                for start in range(0, size, _PIECE):
                    file.write(source.read(min(_PIECE, size - start)))
    except Unusable:
        return False
    except OSError as error:
        if error.errno not in _NAME_ERRORS and not os.path.isdir(path):
            raise
        return False
    return True


def _unwrapped(folder: Path) -> Path:
    """Zipping a folder puts that folder in the archive."""
    while True:
        inside = [path for path in folder.iterdir() if path.name[0] != "."]
        if len(inside) != 1 or not inside[0].is_dir() or is_from_course_system(inside[0].name):
            return folder
        folder = inside[0]
