"""Which of an upload's files belong to the submission, and how much it may hold.

Folders, zips and tars all go through this, so that they give the same files.
"""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable

from hushroom.submissions.unusable import Unusable

MAX_FILES = 5000
MAX_ENTRIES = 200_000
"""With those that are left out, such as a virtual environment's."""
MAX_DEPTH = 100
_LONGEST_PATH = 2000
_LITTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|node_modules|\.?venv"
    r"|\.(git|hg|svn|idea|vscode|\w+_cache|ipynb_checkpoints)|.*\.hushroom(\.lock|-wal|-shm)?"
)
_ENVIRONMENT_MARK = re.compile(r"((?:.*/)?)(?:pyvenv\.cfg|conda-meta/[^/]+)")
_ENVIRONMENT_PART = re.compile(
    r"pyvenv\.cfg|(bin|Scripts|conda-meta|lib64|share|Lib/site-packages)/|(lib|include)/python"
)
_OWN_WORK = re.compile(r"(?!cwp\.py)[^/]+\.py|bot\.toml")  # conda puts cwp.py at its top


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def clean_name(name: str) -> str:
    """One spelling for an accent, whichever system wrote it."""
    try:
        name.encode()
    except UnicodeEncodeError:
        name = os.fsencode(name).decode("cp1252", errors="replace")
    return unicodedata.normalize("NFC", name)


def too_many_files() -> Unusable:
    return Unusable(f"It holds more than {MAX_FILES:,} files. Hand in only the bot.")


def too_large(megabytes: int) -> Unusable:
    return Unusable(f"It is larger than {megabytes} MB. Hand in only the bot.")


def check_name(name: str) -> None:
    parts = name.split("/")
    if len(parts) > MAX_DEPTH:
        raise Unusable(f"Its folders are nested more than {MAX_DEPTH} deep. Hand in only the bot.")
    if len(name) > _LONGEST_PATH:
        raise Unusable(f"The name {name[:40]}... is too long. Rename that file.")
    if "\0" in name or not {"", ".", ".."}.isdisjoint(parts):
        raise Unusable(f"No file can be called {name!r}. Rename it.")


def without_environments(names: Collection[str]) -> list[str]:
    """Leave out virtual and conda environments, whatever they are called."""
    roots = {mark[1] for name in names if (mark := _ENVIRONMENT_MARK.fullmatch(name))}
    # `python -m venv .` makes one in the very folder that holds the bot.
    shared = {""} | {folder_of(n) for n in names if _OWN_WORK.fullmatch(n.rpartition("/")[2])}

    def is_inside(name: str) -> bool:
        return any(
            root not in shared or _ENVIRONMENT_PART.match(name, len(root))
            for root in roots.intersection(folders_above(name))
        )

    return [name for name in names if not is_inside(name)]


def folder_of(name: str) -> str:
    """With its closing slash, or empty at the top."""
    return name[: name.rfind("/") + 1]


def folders_above(name: str) -> list[str]:
    """From the top down to its own."""
    return ["", *(name[: slash.end()] for slash in re.finditer("/", name))]


def listed(names: Iterable[str]) -> str:
    names = sorted(names)
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
