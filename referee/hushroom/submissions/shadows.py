"""A team's modules that are named like standard or promised ones, such as random.py."""

import re
import sys
from dataclasses import replace

from hushroom.isolation.launch import Program
from hushroom.isolation.runtime import PROMISED_LIBRARIES, package_folder
from hushroom.submissions.files import Files
from hushroom.submissions.outline import Outline, outline_of
from hushroom.submissions.snapshot import Snapshot

_VARIABLE = "HUSHROOM_SHADOWS"
_TAKEN = {*sys.stdlib_module_names, *PROMISED_LIBRARIES.values()}


def guarded(program: Program, outline: Outline) -> Program:
    """Keep such modules from the SDK and the libraries. A bot that has none is left as it is."""
    if not (names := _shadows(outline)):
        return program
    return replace(
        program,
        python_path=(package_folder("hushroom_sdk") / "shadows", *program.python_path),
        variables=(*program.variables, (_VARIABLE, " ".join(names))),
    )


def with_its_folder(command: tuple[str, ...], files: Files) -> tuple[str, ...]:
    """The -P that keeps a program called random.py from itself would also hide its helpers."""
    if len(command) != 3 or command[:2] != ("python", "-P"):
        return command
    is_shadow = command[2].rpartition("/")[2].removesuffix(".py") in _TAKEN
    has_helpers = sum(name.endswith(".py") for name in files) > 1
    return ("python", command[2]) if is_shadow and has_helpers else command


def blame(snapshot: Snapshot, evidence: str) -> str:
    """A sentence that names the file, if this error comes from mistaking it for its namesake."""
    for module, file in _shadows(outline_of(snapshot.manifest, snapshot.files())).items():
        if re.search(rf"(module|from|named) '{module}[.']", evidence):
            return f"Its {file} has the name of Python's module `{module}`. Rename that file."
    return ""


def _shadows(outline: Outline) -> dict[str, str]:
    """Each one's file, by the module's name."""
    return {
        module: file
        for folder in outline.folders
        for module in sorted(_TAKEN)
        for file in (f"{folder}{module}.py", f"{folder}{module}/__init__.py")
        if file in outline.files
    }
