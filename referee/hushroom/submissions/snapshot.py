"""A bot's files, frozen and hashed. Everything that plays is built from a snapshot."""

import hashlib
import io
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import contents
from hushroom.submissions import files as reading
from hushroom.submissions.bundled import bundled_files, bundled_names
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME, Manifest, for_game, read_manifest
from hushroom.submissions.recognise import Recogniser
from hushroom.submissions.unusable import Unusable
from hushroom.userfiles import suggestion

_MEGABYTE = 2**20
_PARSED_BY_US = (FILE_NAME, "requirements.txt", "pyproject.toml", "package.json")


@dataclass(frozen=True)
class Snapshot:
    hash: str
    archive: Path
    manifest: Manifest
    size: int
    """Of its files, unpacked."""

    @cached_property
    def fingerprint(self) -> list[int]:
        """Unlike the hash, it is the same under any name. A bot.toml that we made holds one."""
        with zipfile.ZipFile(self.archive) as archive:
            return sorted(each.CRC for each in archive.infolist() if each.filename != FILE_NAME)

    def files(self) -> Files:
        files = {}
        with zipfile.ZipFile(self.archive) as archive:
            for name in archive.namelist():
                with archive.open(name) as source, io.BytesIO() as data:
                    shutil.copyfileobj(source, data)  # one read would hold the file twice
                    files[name] = data.getvalue()
        return files


def snapshot_of(
    bot: str | Path, game: Game, workspace: Workspace, *, alone: bool = False
) -> Snapshot:
    """Freeze what the user named: a bundled bot (only if it is a `str`), a file or a folder.

    A lone script takes along the modules beside it that it imports, unless it must stand `alone`.
    """
    names = bundled_names(game.name)
    if isinstance(bot, str) and bot in names:
        return freeze(bundled_files(game.name, bot), game, workspace)
    path = Path(bot)
    if bot == "" or not path.exists():
        raise Unusable(
            f"There is no file or folder {str(bot)!r}, and no such bundled bot."
            + (f" {suggestion(str(bot), names)}" if names else "")
        )
    return freeze(Recogniser(game, workspace).path(path, alone=alone), game, workspace)


def freeze(files: Files, game: Game, workspace: Workspace) -> Snapshot:
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        if len(data) > _MEGABYTE and name.rpartition("/")[2] in _PARSED_BY_US:
            raise Unusable(f"Its {name} is larger than 1 MB. Keep only settings in it.")
        digest.update(f"{name}\0{len(data)}\0".encode())
        digest.update(data)
    manifest = for_game(read_manifest(files[FILE_NAME], files), game)
    archive = archive_path(digest.hexdigest(), workspace)
    if not archive.exists():
        with zipfile.ZipFile(archive, "w") as writer:
            for name, data in sorted(files.items()):
                entry = zipfile.ZipInfo(name)
                entry.compress_type = zipfile.ZIP_DEFLATED
                with writer.open(entry, "w") as target:
                    shutil.copyfileobj(io.BytesIO(data), target)
    return Snapshot(digest.hexdigest(), archive, manifest, sum(map(len, files.values())))


def archive_path(bot_hash: str, workspace: Workspace) -> Path:
    return workspace.root / f"{bot_hash}.zip"


def thaw(archive: bytes, game: Game, workspace: Workspace) -> Snapshot:
    """A snapshot that was kept in a results file, or sent from another machine, exactly."""
    digest = hashlib.sha256()
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as stored:
            entries = sorted(stored.infolist(), key=lambda entry: entry.filename)
            # The adapters of course bots add a few files of their own.
            size = sum(entry.file_size for entry in entries)
            if size > 2 * reading.MAX_MEGABYTES * _MEGABYTE:
                raise contents.too_large(reading.MAX_MEGABYTES)
            for entry in entries:
                contents.check_name(entry.filename)
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile
                digest.update(f"{entry.filename}\0{entry.file_size}\0".encode())
                with stored.open(entry) as source:
                    while piece := source.read(_MEGABYTE):
                        digest.update(piece)
            manifest = for_game(read_manifest(stored.read(FILE_NAME), stored.namelist()), game)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise Unusable("Its stored code is damaged.") from None
    path = archive_path(digest.hexdigest(), workspace)
    if not path.exists():
        path.write_bytes(archive)
    return Snapshot(digest.hexdigest(), path, manifest, size)
