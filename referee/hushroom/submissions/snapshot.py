"""A bot's files, frozen and hashed. Everything that plays is built from a snapshot."""

import errno
import hashlib
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import files as reading
from hushroom.submissions.bundled import bundled_files, bundled_names
from hushroom.submissions.entry import with_manifest
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME, Manifest, for_game, read_manifest
from hushroom.submissions.unusable import Unusable
from hushroom.userfiles import suggestion


@dataclass(frozen=True)
class Snapshot:
    hash: str
    archive: Path
    manifest: Manifest

    def files(self) -> Files:
        with zipfile.ZipFile(self.archive) as archive:
            return {name: archive.read(name) for name in archive.namelist()}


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
    return freeze(_files_of(path, game, workspace, alone), game, workspace)


def freeze(files: Files, game: Game, workspace: Workspace) -> Snapshot:
    manifest = for_game(read_manifest(files[FILE_NAME], files), game)
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(f"{name}\0{len(data)}\0".encode() + data)
    archive = archive_path(digest.hexdigest(), workspace)
    if not archive.exists():
        with zipfile.ZipFile(archive, "w") as writer:
            for name, data in sorted(files.items()):
                writer.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return Snapshot(digest.hexdigest(), archive, manifest)


def archive_path(bot_hash: str, workspace: Workspace) -> Path:
    return workspace.root / f"{bot_hash}.zip"


def thaw(archive: bytes, game: Game, workspace: Workspace) -> Snapshot:
    """A snapshot that was kept in a results file, or sent from another machine."""
    with tempfile.NamedTemporaryFile(dir=workspace.root) as copy:
        copy.write(archive)
        copy.flush()
        return freeze(reading.read_archive(Path(copy.name)), game, workspace)


def write_files(files: Files, folder: Path) -> None:
    """Every file gets the run bit, since zips and mail lose it."""
    for name, data in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except (FileExistsError, NotADirectoryError, IsADirectoryError):
            raise Unusable(f"It holds {name} both as a file and as a folder.") from None
        except OSError as error:
            if error.errno != errno.ENAMETOOLONG:
                raise
            raise Unusable(f"The name {name[:40]}... is too long. Rename that file.") from None
        path.chmod(0o755)


def _files_of(path: Path, game: Game, workspace: Workspace, alone: bool) -> Files:
    if path.name == FILE_NAME:
        path = path.parent
    if course_files := _course_files(path, game):
        return course_files
    if path.is_file() and not reading.is_archive(path):
        files = reading.read_files({path.name: path}) if alone else reading.read_with_imports(path)
        return with_manifest(reading.mend_scripts(files), main=reading.clean_name(path.name))
    if not (path.is_file() or path.is_dir()):
        raise Unusable(f"{path} is neither a file nor a folder.")
    files = reading.read_archive(path) if path.is_file() else reading.read_folder(path)
    return recognise(files, game, workspace)


def recognise(files: Files, game: Game, workspace: Workspace) -> Files:
    """Make a bot folder of the files that a team handed in."""
    files = reading.mend_scripts(reading.unwrap(files))
    if len(files) == 1 and (name := next(iter(files))).lower().endswith(reading.ARCHIVE_ENDINGS):
        with tempfile.TemporaryDirectory(dir=workspace.root) as folder:
            write_files(files, Path(folder))
            files = reading.mend_scripts(reading.unwrap(reading.read_archive(Path(folder, name))))
    if game.course and FILE_NAME not in files:
        with tempfile.TemporaryDirectory(dir=workspace.root) as folder:
            write_files(files, Path(folder))
            places = [Path(folder), *sorted(Path(folder).iterdir())]
            found = [bot for place in places if (bot := _course_files(place, game))]
            if len(found) == 1:
                return found[0]
    return with_manifest(files)


def _course_files(path: Path, game: Game) -> Files | None:
    try:
        return game.course.package(path) if game.course else None
    except InputError as error:
        raise Unusable(str(error)) from None
