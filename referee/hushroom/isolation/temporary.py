"""Choosing a temporary folder in which bots can be built, run and reached."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from hushroom.errors import HushroomError
from hushroom.match.conditions import MEGABYTE
from hushroom.systems import system

REMEDY = "Set TMPDIR to a folder with a short, plain name, where you can write and run programs."
_SYSTEM_FOLDERS = ("/tmp", "/var/tmp")
_LEAST_FREE_MB = 64


class Choice(NamedTuple):
    folder: Path
    passed_over: list[str]
    """A sentence for each folder that would have come first."""


def choose_temporary() -> Choice:
    """Raises HushroomError if no folder will do."""
    passed_over: list[str] = []
    for folder in _candidates():
        problem = _problem(folder)
        if problem is None:
            return Choice(folder, passed_over)
        passed_over.append(f"{folder} {problem}.")
    raise HushroomError(
        " ".join(["This machine has no usable temporary folder.", *passed_over, REMEDY])
    )


def _candidates() -> list[Path]:
    chosen = map(os.environ.get, ("TMPDIR", "TEMP", "TMP"))
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    own = (cache, os.environ.get("XDG_RUNTIME_DIR"), os.path.expanduser("~"))
    names = filter(None, (*chosen, *_SYSTEM_FOLDERS, *own))
    return [*dict.fromkeys(Path(os.path.realpath(name)) for name in names)]


def _problem(folder: Path) -> str | None:
    """It is found by trying."""
    if problem := system.workspace_name_problem(folder):
        return problem
    attempt = "be written to"
    try:
        with tempfile.TemporaryDirectory(prefix="hushroom-", dir=folder) as trial:
            if shutil.disk_usage(trial).free < _LEAST_FREE_MB * MEGABYTE:
                return f"has less than {_LEAST_FREE_MB} MB free"
            program = Path(trial, "program")
            program.write_text("#!/bin/sh\n")
            attempt = "hold programs"
            program.chmod(0o700)
            if not os.access(program, os.X_OK):
                return "does not let programs run (noexec)"
            return system.socket_problem(Path(trial))
    except OSError as error:
        return f"cannot {attempt} ({error.strerror})"
