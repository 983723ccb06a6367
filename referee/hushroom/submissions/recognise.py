"""From what a team handed in to the files of a bot folder, with a bot.toml at their top."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import entry
from hushroom.submissions import files as reading
from hushroom.submissions.contents import clean_name, listed
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.unpack import Kind
from hushroom.submissions.unusable import Unusable

_MOST_LAYERS = 3
_MOST_ARCHIVES = 5


@dataclass(frozen=True)
class Recogniser:
    game: Game
    workspace: Workspace
    as_before: bool = False
    """See earlier.py."""

    def path(self, path: Path, *, alone: bool) -> Files:
        if path.name == FILE_NAME:
            path = path.parent
        if path.is_dir():
            paths = reading.list_folder(path, as_before=self.as_before)
            return self._course_files(path) or self.files(reading.read_files(paths))
        if not path.is_file():
            raise Unusable(f"{path} is neither a file nor a folder.")
        if reading.is_archive(path):
            return self.files(self._unpacked(path, {}))
        if course_files := self._course_files(path):
            return course_files
        files = reading.read_files({path.name: path}) if alone else reading.read_with_imports(path)
        return entry.with_main(reading.tidy(files), clean_name(path.name))

    def files(self, files: Files, uploaded: Sequence[str] = ()) -> Files:
        """`uploaded` gives their order, oldest first, if that is known. This empties `files`."""
        files = reading.tidy(files)
        for _ in range(_MOST_LAYERS):
            if not self._open_inner_archive(files, uploaded):
                break
            uploaded = ()
        if self.game.course and FILE_NAME not in files:
            with tempfile.TemporaryDirectory(dir=self.workspace.root) as folder:
                reading.write_files(files, Path(folder))
                paths = {name: Path(folder, name) for name in files}
                files.clear()  # the adapter reads its own copy
                places = [Path(folder), *sorted(Path(folder).iterdir())]
                bots = [place for place in places if self._course_files(place)]
                if len(bots) == 1 and (course_files := self._course_files(bots[0])):
                    return course_files
                files = reading.read_files(paths)
        return entry.with_manifest(files, uploaded, as_before=self.as_before)

    def _open_inner_archive(self, files: Files, uploaded: Sequence[str]) -> bool:
        """If the bot is in an archive among the files, put its contents in the archive's place."""
        names = entry.archives_to_try(files, uploaded)
        if not names or len(names) > _MOST_ARCHIVES or (self.as_before and len(files) > 1):
            return False
        with tempfile.TemporaryDirectory(dir=self.workspace.root) as folder:
            paths = {name: Path(folder, name) for name in names}
            for name in names:
                reading.write_files({name: files.pop(name)}, Path(folder))
            if len(names) > 1 or entry.runnable(files):
                names = [name for name in names if self._holds_bot(paths[name], files)]
            if len(names) > 1 and not uploaded:
                raise Unusable(f"It holds several bots ({listed(names)}). Hand in one.")
            if not names:
                files |= reading.read_files(paths)
                return False
            replaced = entry.bots_among(files)
            for name in [n for n in files if entry.is_document(n) or n in replaced]:
                del files[name]
            files |= reading.tidy(self._unpacked(paths[names[-1]], files))
            files |= reading.read_files({n: p for n, p in paths.items() if n not in names}, files)
        return True

    def _holds_bot(self, archive: Path, beside: Files) -> bool:
        try:
            return bool(entry.bots_among(self._unpacked(archive, beside)))
        except Unusable:
            if entry.bots_among(beside):
                return False
            raise

    def _unpacked(self, archive: Path, beside: Files) -> Files:
        """No entry is written under its own name, so there is no path to escape by."""
        kind: Kind = "as before" if self.as_before else "team"
        limits = reading.MAX_MEGABYTES, sum(map(len, beside.values()))
        with reading.unpacked(archive, self.workspace.root, kind, *limits) as (sizes, source):
            return {name: source.read(size) for name, size in sizes.items()}

    def _course_files(self, path: Path) -> Files | None:
        try:
            return self.game.course.package(path) if self.game.course else None
        except InputError as error:
            raise Unusable(str(error)) from None
