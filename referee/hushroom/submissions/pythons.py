"""The other names by which people start Python, such as `py -3` and `python3.12`."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hushroom.isolation.managers import find_program
from hushroom.isolation.runtime import OUR_PACKAGES, PROMISED_LIBRARIES
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import requirements
from hushroom.submissions.outline import Outline

_NAME = re.compile(r"(pyw?|pythonw?(3(\.\d+)?)?)(\.exe)?", re.IGNORECASE)
_VERSION_FLAG = re.compile(r"-(3|V:)[\w.-]*")
_SHIM = '#!/bin/sh\ncase $1 in -3*|-V:*) shift ;; esac\nexec python "$@"\n'


def aliases(outline: Outline, transport: str) -> list[str]:
    """The names in its commands that are to mean the Python which every bot is promised.

    A version that this machine has is left to a bot that needs none of our Python's libraries.
    """
    names = [name for name in outline.programs if _NAME.fullmatch(name)]
    if not names or transport != "stdio" or _needs_libraries(outline):
        return names
    return [name for name in names if find_program(name) is None]


def is_path_to_python(word: str) -> bool:
    """Such as .venv/bin/python, which is on its author's machine alone."""
    folder, _, name = word.replace("\\", "/").rpartition("/")
    return bool(folder and _NAME.fullmatch(name))


def without_version(arguments: Sequence[str]) -> Sequence[str]:
    return arguments[1:] if arguments and _VERSION_FLAG.fullmatch(arguments[0]) else arguments


def write_shims(names: Sequence[str], workspace: Workspace) -> tuple[Path, ...]:
    """A folder for the PATH, if one is needed, so that the names work in scripts too."""
    if not names:
        return ()
    folder = Path(tempfile.mkdtemp(dir=workspace.root))
    for name in names:
        (folder / name).write_text(_SHIM)
        (folder / name).chmod(0o755)
    return (folder,)


def _needs_libraries(outline: Outline) -> bool:
    promised = outline.imports() & {*OUR_PACKAGES, *PROMISED_LIBRARIES.values()}
    return bool(promised or requirements.at_the_top(outline.files))
