"""The command that starts a program as its author did, wherever among the files it lies."""

import json
import posixpath
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import islice

from hushroom.isolation.runtime import PROMISED_LIBRARIES
from hushroom.submissions.binaries import compiled_for
from hushroom.submissions.contents import folder_of, folders_above
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.unusable import Unusable

_IMPORT = re.compile(
    rb"^[ \t]*(?:from +([\w.]{1,200}) +import\b|import +([\w., ]{1,200}))", re.MULTILINE
)
_RELATIVE_IMPORT = re.compile(rb"^[ \t]*from +\.", re.MULTILINE)
# A quoted path, up to where a format string would fill something in.
_QUOTED_PATH = re.compile(rb"""["']([\w./ -]{1,200})(["'{%])""")
_MOST_MATCHES = 5000
_LIBRARIES = {*sys.stdlib_module_names, *PROMISED_LIBRARIES.values()}


def command_for(main: str, files: Files) -> str | tuple[str, ...]:
    """Words, or a line for the shell where it needs another working folder or import path."""
    if not (is_python(main) or files[main].startswith(b"#!") or compiled_for(files[main])):
        raise Unusable(
            f"{main} is not a Python file, an executable or a zip. "
            f"Put it in a folder with a {FILE_NAME} that says how to run it."
        )
    if "/" not in main:
        return _words(main)
    start = _working_folder(main, files)
    words, roots = _words(main.removeprefix(start)), _import_roots(main, files)
    # As a script, bot/bot.py would hide the package that it imports.
    folder, _, name = main.rpartition("/")
    hides = f"/{folder}.py".endswith(f"/{name}") and name[:-3] in imported_names(files[main])
    if is_python(main) and (hides or _RELATIVE_IMPORT.search(files[main])):
        root = _package_root(main, files)
        words = ("python", "-m", main.removeprefix(root)[:-3].replace("/", "."))
        roots = sorted({root, *roots} - {start})
    if not start and not roots:
        return words
    path = ":".join(posixpath.relpath(f"/{root}", f"/{start}") for root in roots)
    enter = f"cd {shlex.quote('./' + start[:-1])} && " if start else ""
    extend = f"PYTHONPATH={shlex.quote(path)}:$PYTHONPATH " if roots else ""
    return f"{enter}{extend}exec {shlex.join(words)}"


def run_line(command: str | tuple[str, ...]) -> str:
    """As a student would write it in bot.toml."""
    line = command if isinstance(command, str) else shlex.join(command)
    return f"run = {json.dumps(line, ensure_ascii=False)}"


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def imported_names(source: bytes) -> set[str]:
    """Every part of every module's dotted name."""
    return {part for module in _imports(source) for part in module.split(".")}


def _imports(source: bytes) -> Iterator[str]:
    for match in islice(_IMPORT.finditer(source), _MOST_MATCHES):
        modules = (match[1] or match[2]).decode().split(",")
        yield from (module.strip().partition(" ")[0] for module in modules)


def _words(name: str) -> tuple[str, ...]:
    if not is_python(name):
        return (f"./{name}",)
    # A file called random.py would import itself in place of the standard library's.
    shadows = name.rpartition("/")[2][:-3] in _LIBRARIES
    return ("python", *["-P"] * shadows, f"./{name}" if name.startswith("-") else name)


def _working_folder(main: str, files: Files) -> str:
    """The folder from which most of the paths in its code lead to data. The top wins a tie."""
    data = [name for name in files if not is_python(name) and name != main]
    quoted = (
        (match[1].decode(), match[2] in b"{%")
        for source in _sources(main, files)
        for match in _QUOTED_PATH.finditer(source)
    )
    paths = set(islice(quoted, _MOST_MATCHES))
    known = "".join(f"\0{name}/" for name in data)

    def paths_found(folder: str) -> int:
        return sum(
            f"\0{posixpath.normpath(folder + path)}{'' if is_partial else '/'}" in known
            for path, is_partial in paths
        )

    return max(dict.fromkeys(["", *folders_above(main)[-3:]]), key=paths_found)


def _import_roots(main: str, files: Files) -> list[str]:
    """The folders above its own that hold modules which it imports."""
    *above, own = folders_above(main)
    modules = {
        place.removesuffix("/").removesuffix(".py")
        for name in filter(is_python, files)
        for place in (name, *folders_above(name)[: len(above) + 2])
    }
    names = {m.partition(".")[0] for source in _sources(main, files) for m in _imports(source)}
    beside = {name for name in names if own + name in modules}
    names -= {"", *_LIBRARIES, *beside}
    return [folder for folder in above if any(folder + name in modules for name in names)]


def _package_root(main: str, files: Files) -> str:
    above = folders_above(main)[:-1]
    return next((f for f in reversed(above) if f"{f}__init__.py" not in files), "")


def _sources(main: str, files: Files) -> Iterator[bytes]:
    """The program, and the Python in and under its folder."""
    yield files[main]
    yield from (d for n, d in files.items() if is_python(n) and n.startswith(folder_of(main)))
