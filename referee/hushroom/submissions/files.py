"""The files of one submission, read from a folder or an archive, within limits.

A submission fills most of the memory that the referee may take, so no step copies its contents.
"""

import codecs
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hushroom.errors import HushroomError
from hushroom.games.python_source import imports_in
from hushroom.isolation.runtime import OUR_PACKAGES
from hushroom.submissions import contents, unpack
from hushroom.submissions.contents import clean_name, is_litter
from hushroom.submissions.unusable import Unusable
from hushroom.systems import system
from hushroom.text import shared_start

Files = dict[str, bytes]
"""Contents by relative path, with / between its parts."""

MAX_MEGABYTES = 200
ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_LONGEST_SCRIPT = 16 * 2**20


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_ENDINGS) and path.is_file()


def read_files(paths: Mapping[str, Path], beside: Files | None = None) -> Files:
    """The files `beside` them count towards the limit."""
    if len(paths) > contents.MAX_FILES:
        raise contents.too_many_files()
    files, room = {}, MAX_MEGABYTES * 2**20 - sum(map(len, (beside or {}).values()))
    for name, path in paths.items():
        try:
            if (room := room - (size := path.stat().st_size)) < 0:
                raise contents.too_large(MAX_MEGABYTES)
            with path.open("rb") as source:
                files[clean_name(name)] = source.read(size)
        except OSError as error:
            raise Unusable(f"{name} cannot be read: {error.strerror}.") from None
    return files


def list_folder(folder: Path, *, as_before: bool = False) -> dict[str, Path]:
    """Its files by name. For `as_before`, see earlier.py."""
    inside, found, entries = folder.resolve(), {}, 0
    for parent, folders, names in os.walk(inside):
        if (entries := entries + len(folders) + len(names)) > contents.MAX_ENTRIES:
            raise contents.too_many_files()
        prefix = os.path.join(parent, "").removeprefix(os.path.join(inside, ""))
        prefix = prefix.replace(os.sep, "/")
        if as_before and prefix and "pyvenv.cfg" in names:
            folders[:] = names = []
        folders[:] = (name for name in folders if not is_litter(name))
        for name in (prefix + name for name in folders + names if not is_litter(name)):
            contents.check_name(name)
            # A link could lead to another team's code, or to the results.
            if os.path.isfile(path := inside / name) and (
                not path.is_symlink() or path.resolve().is_relative_to(inside)
            ):
                found[name] = path
    kept = found if as_before else contents.without_environments(found)
    return {name: found[name] for name in sorted(kept)}


@contextmanager
def unpacked(
    path: Path, scratch: Path, kind: unpack.Kind, megabytes: int, used: int = 0
) -> Iterator[tuple[dict[str, int], IO[bytes]]]:
    """Its entries' sizes by name, and a file that holds their contents, one after another."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        out = os.path.join(folder, "contents")
        task = out, str(path), kind, megabytes, megabytes * 2**20 - used
        command = sys.executable, "-P", "-m", unpack.__name__, json.dumps(task)
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode in system.OUT_OF_TIME:
            raise Unusable(unpack.TOO_COSTLY)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise HushroomError(
                f"This machine could not unpack {path.name}: {cause or 'the process was stopped'}. "
                f"See that {scratch.parent} has room, and run the same command again."
            )
        answer = json.loads(done.stdout)
        if isinstance(answer, str):
            raise Unusable(answer)
        with open(out, "rb") as source:
            yield answer, source


def write_files(files: Files, folder: Path) -> None:
    """Every file gets the run bit, since zips and mail lose it."""
    for name, data in files.items():
        if not system.can_name(name) or os.path.isfile(path := folder / name):
            raise Unusable(
                f"This machine cannot hold a file called {name!r}, or not beside one that differs "
                "only in letter case. Rename it, or use Linux or WSL."
            )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            if os.path.isdir(path) or any(map(os.path.isfile, path.parents)):
                raise Unusable(f"It holds {name} both as a file and as a folder.") from None
            if error.errno not in system.PATH_TOO_LONG:
                raise
            raise Unusable(f"The name {name[:40]}... is too long. Rename that file.") from None
        path.chmod(0o755)


def tidy(files: Files) -> Files:
    """Drop the folders that only wrap the bot, and mend its scripts. This empties `files`."""
    wrapper = contents.folder_of(shared_start(files))
    return {name.removeprefix(wrapper): _mended(name, files.pop(name)) for name in list(files)}


def _mended(name: str, data: bytes) -> bytes:
    """The kernel and the shell choke on the byte-order marks and line ends of Windows."""
    has_shebang = data.startswith((b"#!", codecs.BOM_UTF8 + b"#!"))
    is_script = has_shebang or name.endswith((".sh", "Makefile"))
    if not is_script or len(data) > _LONGEST_SCRIPT or b"\0" in data:
        return data
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def read_with_imports(path: Path) -> Files:
    """A lone script, with the modules beside it that it imports.

    Other files stay behind: the folder may also hold results, or other teams' work.
    """
    files = read_files({path.name: path})
    names, seen = list(files), {path.stem, *sys.stdlib_module_names, *OUR_PACKAGES}
    for name in (name for name in names if name.endswith(".py")):
        for module in sorted({parts[0] for parts in imports_in(files[name])} - seen):
            seen.add(module)
            new = read_files(_module_files(path.parent, module), beside=files)
            names += new
            files |= new
    return files


def _module_files(folder: Path, module: str) -> dict[str, Path]:
    if os.path.isfile(file := folder / f"{module}.py"):
        return {file.name: file}
    if os.path.isdir(package := folder / module) and any(package.glob("*.py")):
        return {f"{module}/{name}": path for name, path in list_folder(package).items()}
    return {}
