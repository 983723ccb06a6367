"""The files of one submission, read from a folder or an archive, within limits."""

import ast
import codecs
import contextlib
import os
import re
import sys
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from hushroom.games.python_source import syntax_nodes
from hushroom.isolation.runtime import OUR_PACKAGES
from hushroom.submissions.unusable import Unusable

Files = dict[str, bytes]
"""Contents by relative path, with / between its parts."""

MAX_FILES = 5000
MAX_MEGABYTES = 200
ARCHIVE_ENDINGS = (".zip", ".tar.gz", ".tgz", ".tar")
_LITTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__pycache__|node_modules|\.?venv"
    r"|\.(git|hg|svn|idea|vscode|\w+_cache|ipynb_checkpoints)|.*\.hushroom(\.lock|-wal|-shm)?"
)
_UTF8_NAME = 0x800
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, ValueError, OSError)


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_ENDINGS) and path.is_file()


def clean_name(name: str) -> str:
    """One spelling for an accent, whichever system wrote it."""
    try:
        name.encode()
    except UnicodeEncodeError:
        name = os.fsencode(name).decode("cp1252", errors="replace")
    return unicodedata.normalize("NFC", name)


class _Collector:
    def __init__(self) -> None:
        self.files: Files = {}
        self._room = MAX_MEGABYTES * 1024 * 1024

    def add(self, name: str, source: IO[bytes]) -> None:
        if len(self.files) == MAX_FILES:
            raise Unusable(f"It holds more than {MAX_FILES:,} files. Hand in only the bot.")
        chunks = []
        while chunk := source.read(1024 * 1024):  # a header's size is only a claim
            self._room -= len(chunk)
            if self._room < 0:
                raise Unusable(f"It is larger than {MAX_MEGABYTES} MB. Hand in only the bot.")
            chunks.append(chunk)
        self.files[clean_name(name)] = b"".join(chunks)

    def add_file(self, name: str, path: Path) -> None:
        try:
            with path.open("rb") as source:
                self.add(name, source)
        except OSError as error:
            raise Unusable(f"{name} cannot be read: {error.strerror}.") from None


def read_files(paths: dict[str, Path]) -> Files:
    collector = _Collector()
    for name, path in paths.items():
        collector.add_file(name, path)
    return collector.files


def read_folder(folder: Path) -> Files:
    return read_files({path.relative_to(folder).as_posix(): path for path in _walk(folder)})


def _walk(folder: Path) -> Iterator[Path]:
    inside = folder.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in sorted(folders)
            if not is_litter(name) and not os.path.exists(Path(parent, name, "pyvenv.cfg"))
        ]
        for path in (Path(parent, name) for name in sorted(names) if not is_litter(name)):
            # A link could lead to another team's code, or to the results.
            if os.path.isfile(path) and path.resolve().is_relative_to(inside):
                yield path


def read_archive(path: Path) -> Files:
    """Links and devices are left out, and nothing is written: there is no path to escape by."""
    collector = _Collector()
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for entry in archive.infolist():
                    is_link = entry.external_attr >> 28 == 0xA
                    if (name := _entry_name(_zip_name(entry))) and not is_link:
                        with archive.open(entry) as source:
                            collector.add(name, source)
        else:
            with tarfile.open(path) as bundle:
                for member in bundle:
                    if member.isfile() and (name := _entry_name(member.name)):
                        collector.add(name, bundle.extractfile(member))  # type: ignore[arg-type]
    except (NotImplementedError, RuntimeError):
        raise Unusable(
            "The archive has a password, or an unusual compression. Make a plain zip."
        ) from None
    except _DAMAGE:
        raise Unusable("The archive is damaged or incomplete. Make the zip again.") from None
    return collector.files


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without setting the flag that says so."""
    if not entry.flag_bits & _UTF8_NAME:
        with contextlib.suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _entry_name(written: str) -> str | None:
    name = written.replace("\\", "/")
    parts = PurePosixPath(name).parts
    if name.startswith("/") or ".." in parts or re.match(r"[A-Za-z]:/", name):
        raise Unusable(
            f"The archive's entry {written!r} leads outside its folder. Make the zip again."
        )
    return None if name.endswith("/") or any(map(is_litter, parts)) else "/".join(parts)


def unwrap(files: Files) -> Files:
    """Drop the folders that only wrap the bot."""
    while files and all("/" in name for name in files):
        if len({name.partition("/")[0] for name in files}) > 1:
            break
        files = {name.partition("/")[2]: data for name, data in files.items()}
    return files


def mend_scripts(files: Files) -> Files:
    """The kernel and the shell choke on the byte-order marks and line ends of Windows."""
    mended = {}
    for name, data in files.items():
        text = data.removeprefix(codecs.BOM_UTF8)
        is_script = text.startswith(b"#!") or name.endswith((".sh", "Makefile"))
        mended[name] = text.replace(b"\r\n", b"\n") if is_script and b"\0" not in text else data
    return mended


def read_with_imports(path: Path) -> Files:
    """A lone script, with the modules beside it that it imports.

    Other files stay behind: the folder may also hold results, or other teams' work.
    """
    files = read_files({path.name: path})
    unread = list(files)
    seen: set[str] = set()
    while unread:
        name = unread.pop()
        for module in sorted(_imported_names(files[name]) - seen if name.endswith(".py") else ()):
            seen.add(module)
            new = _module_files(path.parent, module)
            unread += new.keys() - files.keys()
            files |= new
    return files


def _module_files(folder: Path, module: str) -> Files:
    if os.path.isfile(file := folder / f"{module}.py"):
        return read_files({file.name: file})
    if module and os.path.isdir(package := folder / module) and any(package.glob("*.py")):
        return {f"{module}/{name}": data for name, data in read_folder(package).items()}
    return {}


def _imported_names(source: bytes) -> set[str]:
    nodes = syntax_nodes(source)
    names = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names} - {*sys.stdlib_module_names, *OUR_PACKAGES}
