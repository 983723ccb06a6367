"""Bots that were written for an earlier simulator of a game, and that simulator's results file."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hushroom.errors import InputError
from hushroom.games.lineups import Lineup

_MEGABYTE = 2**20
_MAX_MEGABYTES = 200
_USES_HUSHROOM = re.compile(rb"(from|import) +hushroom_|HUSHROOM_ENDPOINT")


class CourseInterface(ABC):
    """Wraps such a bot as an ordinary one. It only reads files, and never runs them."""

    results_header: Sequence[str] = ()
    """The columns of the simulator's results file, if it had one."""

    @abstractmethod
    def submissions(self, folder: Path) -> list[Path] | None:
        """The teams' files or folders, if `folder` is a whole class in this layout."""

    @abstractmethod
    def package(self, path: Path) -> dict[str, bytes] | None:
        """If `path` is one such bot, the files of a bot folder that runs it, with a bot.toml."""

    def is_sample(self, path: Path) -> bool:
        """Whether this is a player that came with the simulator, and so is nobody's work."""
        return False

    def is_repackaged(self, earlier: dict[str, bytes], files: dict[str, bytes]) -> bool:
        """Whether `package` made both of one submission, in two versions of Hushroom."""
        return False

    def results_row(
        self, lineup: Lineup, scores: Sequence[float | None], deal: int
    ) -> Sequence[object]:
        return ()


def class_in_layout(
    folder: Path, usual_name: str, is_submission: Callable[[Path], bool]
) -> list[Path] | None:
    """The teams in the course's folder, which may be this one or one inside it.

    Whatever else is there is passed over in silence. So a folder of another name that also holds
    ordinary bots is left to be read as an ordinary class, which accounts for every entry.
    """
    for teams in (folder, folder / usual_name):
        paths = sorted(teams.iterdir()) if teams.is_dir() else []
        ordinary = [path for path in paths if path.name[0] != "." and _may_hold_ordinary_bot(path)]
        if ordinary and teams.resolve().name != usual_name:
            return None
        if submissions := [path for path in paths if is_submission(path)]:
            return sorted({*submissions, *ordinary})
    return None


def is_ordinary_bot(path: Path) -> bool:
    """Whether this was written for Hushroom, whatever it is called."""
    if path.suffix == ".py" and os.path.isfile(path):
        return _USES_HUSHROOM.search(beginning_of(path)) is not None
    return os.path.isfile(path / "bot.toml")


def beginning_of(path: Path) -> bytes:
    """Enough of a file to recognise it by, or nothing if it is not a readable file."""
    if not os.path.isfile(path):
        return b""
    with suppress(OSError), path.open("rb") as file:
        return file.read(_MEGABYTE)
    return b""


def add_own_file(files: dict[str, bytes], name: str, path: Path) -> None:
    """Add one file of a submission. A link could lead to another team's, so none is read."""
    if path.is_symlink():
        raise InputError(f"{path} is a symbolic link. Put a copy of the file in its place.")
    try:
        if path.stat().st_size + sum(map(len, files.values())) > _MAX_MEGABYTES * _MEGABYTE:
            raise InputError(f"With {path}, its files come to more than {_MAX_MEGABYTES} MB.")
        files[name] = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _may_hold_ordinary_bot(path: Path) -> bool:
    if path.is_dir():
        return is_ordinary_bot(path) or any(map(is_ordinary_bot, _everything_under(path)))
    if path.suffix == ".py":
        return is_ordinary_bot(path)
    is_archive = path.suffix.lower() in (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
    return is_archive or beginning_of(path).startswith((b"#!", b"\x7fELF"))


def _everything_under(folder: Path) -> Iterator[Path]:
    """Unlike `rglob`, this does not recurse, so no depth of folders can end the run."""
    unread = [folder]
    while unread:
        with suppress(OSError):
            for path in unread.pop().iterdir():
                yield path
                if os.path.isdir(path) and not os.path.islink(path):
                    unread.append(path)
