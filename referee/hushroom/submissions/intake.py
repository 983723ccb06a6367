"""Which teams a folder of submissions holds."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.submissions.contents import clean_name, is_litter
from hushroom.submissions.downloads import blackboard, canvas, gradescope, moodle
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.submission import Submission

# Canvas's pattern is the loosest, so it gets what the others leave.
_SYSTEMS = (gradescope, moodle, blackboard, canvas)
_PAPERWORK = re.compile(
    r"(README|LICEN[CS]E).*|.*\.(md|txt|csv|json|toml|html|log|xlsx|lock|db|sqlite3?)(-wal|-shm)?",
    re.IGNORECASE,
)


class Intake(NamedTuple):
    submissions: list[Submission]
    passed_over: list[str]
    """Files that are not bots, and uploads that a later one replaced."""
    entries: list[Path]


def team_name(bot: str | Path) -> str:
    """Its file or folder name, less the extension."""
    path = Path(bot).absolute()
    path = path.parent if path.name == FILE_NAME else path
    path = path.resolve() if path.name in ("", "..") else path
    name = path.name if path.is_dir() else re.sub(r"(?<=.)(\.tar)?\.\w+$", "", path.name)
    return clean_name(name)


def find_submissions(folder: Path, game: Game, spoken_for: Collection[Path] = ()) -> Intake:
    """`spoken_for` holds resolved paths that are not to be taken for teams."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the submissions.")
    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} is one bot. Give the folder that holds all the submissions.")
    entries = _visible((game.course and game.course.submissions(folder)) or folder.iterdir())
    entries = [entry for entry in entries if Path(os.path.realpath(entry)) not in spoken_for]
    downloaded: list[Submission] = []
    passed_over: list[str] = []
    plain: list[Submission] = []
    exports = [path for path in entries if _is_download(path, alone=len(entries) == 1)]
    rest = [path for path in entries if path not in exports]
    for paths in map(_visible, (rest, *map(Path.iterdir, exports))):
        named = {clean_name(path.name): path for path in paths}
        if len(named) < len(paths):  # two spellings of an accent must clash, not hide each other
            named = {os.fsencode(path.name).decode(errors="replace"): path for path in paths}
        for system in _SYSTEMS:
            found = system.submissions(named)
            downloaded += found
            used = {path for submission in found for path in submission.paths}
            named = {name: path for name, path in named.items() if path not in used}
            passed_over += filter(system.NAME.fullmatch, named)
            named = {name: path for name, path in named.items() if not system.NAME.fullmatch(name)}
        passed_over += [name for name, path in named.items() if is_paperwork(path)]
        plain += [Submission(team_name(p), p) for p in named.values() if not is_paperwork(p)]
    return Intake(plain + _told_apart(downloaded), sorted(passed_over), entries)


def is_paperwork(path: Path) -> bool:
    return os.path.isfile(path) and _PAPERWORK.fullmatch(path.name) is not None


def is_from_course_system(name: str) -> bool:
    return any(system.NAME.fullmatch(name) for system in _SYSTEMS)


def refuse_clashes(submissions: Sequence[Submission]) -> None:
    seen: dict[str, Submission] = {}
    for submission in submissions:
        other = seen.setdefault(submission.team, submission)
        if other is not submission:
            raise InputError(
                f"{other.source} and {submission.source} would both be the team "
                f"{submission.team!r}. Rename or remove one, or name them under [teams] in a "
                "competition file."
            )


def _visible(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.name[0] != "." and not is_litter(path.name))


def _is_download(path: Path, *, alone: bool) -> bool:
    """Whether this is a whole class, in the folder that unzipping it made."""
    if alone and os.path.isdir(path) and not is_from_course_system(path.name):
        return any(map(is_from_course_system, os.listdir(path)))
    return path.name.endswith("_export") and os.path.isfile(path / gradescope.METADATA)


def _told_apart(submissions: Sequence[Submission]) -> list[Submission]:
    """Namesakes get their IDs. A team's name also names files, so it can hold no slash."""
    namesakes = Counter(each.team for each in submissions)

    def name(each: Submission) -> str:
        mark = (each.members and each.members[0].id) or each.source
        return (f"{each.team}_{mark}" if namesakes[each.team] > 1 else each.team).replace("/", "-")

    return [replace(each, team=name(each)) for each in submissions]
