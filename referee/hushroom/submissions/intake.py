"""Which teams a folder of submissions holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import files as reading
from hushroom.submissions.entry import runnable, with_manifest
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.snapshot import Snapshot, freeze, recognise, snapshot_of

_CANVAS = re.compile(
    r"(?P<student>[^_]+?)(?:_late)?_(?P<user>\d{3,})_(?P<upload>\d{3,})_"
    r"(?P<stem>.+?)(?:-(?P<copy>\d+))?(?P<ending>(?:\.tar)?\.\w+)?",
    re.IGNORECASE,
)
_PAPERWORK = re.compile(
    r"(README|LICEN[CS]E).*|.*\.(md|txt|csv|json|toml|html|log|xlsx|lock|db|sqlite3?)(-wal|-shm)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Submission:
    team: str
    bot: str | Path
    """A bundled bot's name, or the newest thing that the team handed in."""
    uploads: Sequence[tuple[str, Path]] = ()
    """Loose files from Canvas that belong together, oldest first, with their own names."""

    @property
    def source(self) -> str:
        return reading.clean_name(Path(self.bot).name)

    def snapshot(self, game: Game, workspace: Workspace) -> Snapshot:
        if not self.uploads:
            return snapshot_of(self.bot, game, workspace, alone=True)
        files = reading.mend_scripts(reading.read_files(dict(self.uploads)))
        candidates = runnable(files)
        if len(candidates) > 1 and FILE_NAME not in files:
            newest = [name for name, _ in self.uploads if name in candidates][-1]
            return freeze(with_manifest(files, main=newest), game, workspace)
        return freeze(recognise(files, game, workspace), game, workspace)


class Intake(NamedTuple):
    submissions: list[Submission]
    passed_over: list[str]
    """Files that are not bots, and uploads that a later one replaced."""


def team_name(bot: str | Path) -> str:
    """Its file or folder name, less the extension."""
    path = Path(bot).absolute()
    path = path.parent if path.name == FILE_NAME else path
    path = path.resolve() if path.name in ("", "..") else path
    name = path.name if path.is_dir() else re.sub(r"(?<=.)(\.tar)?\.\w+$", "", path.name)
    return reading.clean_name(name)


def find_submissions(folder: Path, game: Game, spoken_for: Collection[Path] = ()) -> Intake:
    """`spoken_for` holds resolved paths that are not to be taken for teams."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the submissions.")
    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} is one bot. Give the folder that holds all the submissions.")
    entries = (game.course and game.course.submissions(folder)) or sorted(folder.iterdir())
    submissions: list[Submission] = []
    passed_over: list[str] = []
    uploads: dict[tuple[str, str], list[tuple[re.Match[str], Path]]] = defaultdict(list)
    for entry in entries:
        name = reading.clean_name(entry.name)
        if name.startswith(".") or reading.is_litter(name) or entry.resolve() in spoken_for:
            continue
        if canvas := _CANVAS.fullmatch(name):
            uploads[canvas["student"], canvas["user"]].append((canvas, entry))
        elif entry.is_file() and _PAPERWORK.fullmatch(name):
            passed_over.append(name)
        else:
            submissions.append(Submission(team_name(entry), entry))
    namesakes = Counter(student for student, _ in uploads)
    for (student, user), matches in uploads.items():
        team = student if namesakes[student] == 1 else f"{student}_{user}"
        submission = _newest_upload(team, matches)
        submissions.append(submission)
        used = {submission.bot, *(path for _, path in submission.uploads)}
        passed_over += [reading.clean_name(path.name) for _, path in matches if path not in used]
    return Intake(submissions, passed_over)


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


def _newest_upload(team: str, matches: list[tuple[re.Match[str], Path]]) -> Submission:
    matches = sorted(matches, key=lambda m: (int(m[0]["upload"]), int(m[0]["copy"] or 0)))
    loose: dict[str, Path] = {}
    whole: Path | None = None
    for match, path in matches:
        name = match["stem"] + (match["ending"] or "")
        if path.is_dir() or reading.is_archive(path):
            whole, loose = path, {}
        else:
            loose.pop(name, None)
            loose[name] = path
    # A report that was uploaded after the zip is not a new submission.
    if whole and not any(name == FILE_NAME or name.endswith(".py") for name in loose):
        return Submission(team, whole)
    return Submission(team, [*loose.values()][-1], tuple(loose.items()))
