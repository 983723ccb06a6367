"""Reads one archive, as a process of its own with little memory.

An archive can make a reader swell in many ways: through its compression, its headers or its index.
One limit on the process stops them all. The files' contents go one after another into a file, and
their names and sizes, or else the reason for refusing them, go to standard output as JSON.
"""

import json
import re
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO, Any, Literal, NamedTuple

from hushroom.submissions import contents
from hushroom.submissions.unusable import Unusable
from hushroom.systems import system

Kind = Literal["team", "as before", "class"]
_MEGABYTE = 2**20
_MEMORY = 200 * _MEGABYTE
_CPU_SECONDS = 60
_MOST_TO_SKIP = 8000 * _MEGABYTE  # a tar is decompressed even where it is left out
_UTF8_NAME = 0x800
TOO_COSTLY = "The archive takes too much memory or time to open. Make a plain zip of only the bot."


class _Entry(NamedTuple):
    name: str
    size: int
    is_file: bool
    open: Callable[[], IO[bytes] | None]


def _entries(path: str) -> Iterator[_Entry]:
    # A tar that ends with a zip, a jar or a .docx passes for a zip too.
    if zipfile.is_zipfile(path) and not tarfile.is_tarfile(path):
        archive = zipfile.ZipFile(path)
        for info in archive.infolist():
            is_link = info.external_attr >> 28 == 0xA
            yield _Entry(_zip_name(info), info.file_size, not is_link, partial(archive.open, info))
        return
    bundle = tarfile.open(path)  # noqa: SIM115 (its members are read later)
    for member in bundle:
        if member.offset_data + member.size > _MOST_TO_SKIP:
            raise Unusable(TOO_COSTLY)
        name = member.name + "/" * member.isdir()
        yield _Entry(name, member.size, member.isfile(), partial(bundle.extractfile, member))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without setting the flag that says so."""
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _relative(written: str) -> str | None:
    """A folder's name ends with a slash. Litter has none."""
    name = written.replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts or re.match(r"[A-Za-z]:/", name):
        raise Unusable(
            f"The archive's entry {written[:200]!r} leads outside its folder. Make the zip again."
        )
    if not parts or any(map(contents.is_litter, parts)):
        return None
    return "/".join(parts) + "/" * name.endswith("/")


def _of_team(path: str, kind: Kind) -> dict[str, _Entry]:
    """Links and devices are left out."""
    entries, found = _entries(path), {}
    for entry in islice(entries, contents.MAX_ENTRIES):
        if entry.is_file and (name := _relative(entry.name)) and not name.endswith("/"):
            contents.check_name(name)
            found[contents.clean_name(name)] = entry
    names = list(found) if kind == "as before" else contents.without_environments(found)
    if len(names) > contents.MAX_FILES or next(entries, None):
        raise contents.too_many_files()
    return {name: found[name] for name in names}


def _of_class(path: str) -> dict[str, _Entry]:
    """With its folders, since an empty one is a team that handed in nothing."""
    entries, found = _entries(path), {}
    for entry in islice(entries, contents.MAX_ENTRIES):
        if (name := _relative(entry.name)) and (entry.is_file or name.endswith("/")):
            found[name] = entry
    if next(entries, None):
        raise Unusable(f"It holds more than {contents.MAX_ENTRIES:,} entries.")
    return found


def _pieces(path: str, kind: Kind, megabytes: int, room: int) -> Iterator[tuple[str, bytes]]:
    try:
        wanted = _of_class(path) if kind == "class" else _of_team(path, kind)
        if sum(max(0, entry.size) for entry in wanted.values()) > room:
            raise contents.too_large(megabytes)
        for name, entry in wanted.items():
            yield name, b""
            source = entry.open()  # neither reader gives more than the entry's stated size
            while source and (piece := source.read(_MEGABYTE)):
                yield name, piece
    except (Unusable, MemoryError):
        raise
    except Exception as error:  # each decompressor has errors of its own
        if type(error) in (NotImplementedError, RuntimeError):
            raise Unusable(
                "The archive has a password, or an unusual compression. Make a plain zip."
            ) from None
        if isinstance(error, PermissionError):
            raise Unusable(f"The archive cannot be read: {error.strerror}.") from None
        raise Unusable("The archive is damaged or incomplete. Make the zip again.") from None


def _main(out: str, *task: Any) -> object:
    system.limit_self(_MEMORY, _CPU_SECONDS)
    sizes: dict[str, int] = {}
    with open(out, "wb") as file:
        try:
            for name, piece in _pieces(*task):
                sizes[name] = sizes.get(name, 0) + file.write(piece)
        except Unusable as problem:
            return problem.reason
        except MemoryError:
            return TOO_COSTLY
    return sizes


if __name__ == "__main__":
    print(json.dumps(_main(*json.loads(sys.argv[1]))))
