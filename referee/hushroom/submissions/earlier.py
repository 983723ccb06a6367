"""Resuming a results file that an earlier version of Hushroom began.

A batch is known by its teams' names and hashes, so a team that has played must keep both. Reading
`as_before` gives the hash that it had: environments stay in an archive, and only the top of a
submission is searched for its program.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import files as reading
from hushroom.submissions.bundled import is_same_code
from hushroom.submissions.contents import clean_name
from hushroom.submissions.entry import runnable, with_main
from hushroom.submissions.intake import Intake, is_paperwork, team_name
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.recognise import Recogniser
from hushroom.submissions.snapshot import Snapshot, freeze, thaw
from hushroom.submissions.submission import Submission
from hushroom.submissions.unusable import Unusable

INTAKE_VERSION = 2
"""A results file that does not note this, under `intake`, read its submissions as before."""
_CANVAS = re.compile(
    r"(?P<student>[^_]+?)(?:_late)?_(?P<user>\d{3,})_(?P<upload>\d{3,})_"
    r"(?P<stem>.+?)(?:-(?P<copy>\d+))?(?P<ending>(?:\.tar)?\.\w+)?",
    re.IGNORECASE,
)


class EarlierTeams:
    def __init__(self, hashes: Mapping[str, str | None], kept: Collection[str] = ()) -> None:
        """An excluded team's hash is None. The names in `kept` stay though they have not played."""
        self._hashes, self._kept = hashes, kept
        self._as_before: dict[str, Submission] = {}

    def in_folder(self, intake: Intake) -> list[Submission]:
        """A folder's teams, under the names that they had."""
        found, _, entries = intake
        owners = {path: each for each in found for path in each.paths}
        earlier = [(each, owners.get(Path(each.bot))) for each in _teams_as_before(entries)]
        pieces = Counter(now.bot for _, now in earlier if now)
        teams = []
        for before, now in earlier:
            # A team whose every file was taken for a team, and excluded, starts afresh.
            is_whole = now and pieces[now.bot] == 1 and before.team in self._hashes
            if is_whole or self._hashes.get(before.team) or before.team in self._kept:
                teams.append(replace(now or before, team=before.team))
                self._as_before[before.team] = before
        replaced = {each.bot for each in teams}
        return teams + [each for each in found if each.bot not in replaced]

    def snapshot(self, submission: Submission, game: Game, workspace: Workspace) -> Snapshot:
        """As it played, unless the team has handed in something else since."""
        stored_hash = self._hashes.get(submission.team)
        if stored_hash and isinstance(submission.bot, Path):
            before = self._as_before.get(submission.team, submission)
            with suppress(Unusable):
                snapshot = freeze(_files_as_before(before, game, workspace), game, workspace)
                if snapshot.hash == stored_hash:
                    return snapshot
        return submission.snapshot(game, workspace)


def as_it_played(
    snapshot: Snapshot,
    stored_hash: str | None,
    archive_of: Callable[[str], bytes],
    game: Game,
    workspace: Workspace,
) -> Snapshot:
    """The team's stored snapshot if only what Hushroom adds to its code has changed."""
    if stored_hash is None or stored_hash == snapshot.hash:
        return snapshot
    with suppress(Unusable):
        stored = thaw(archive_of(stored_hash), game, workspace)
        if stored.size + snapshot.size > reading.MAX_MEGABYTES * 2**20:
            return snapshot  # the two would not fit in memory together
        earlier, files = stored.files(), snapshot.files()
        repackaged = game.course is not None and game.course.is_repackaged(earlier, files)
        if stored.hash == stored_hash and (repackaged or is_same_code(game.name, earlier, files)):
            return stored
    return snapshot


def _teams_as_before(entries: Collection[Path]) -> list[Submission]:
    teams = []
    uploads = defaultdict(list)
    for path in entries:
        if match := _CANVAS.fullmatch(clean_name(path.name)):
            order = int(match["upload"]), int(match["copy"] or 0)
            name = match["stem"] + (match["ending"] or "")
            uploads[match["student"], match["user"]].append((order, name, path))
        elif not is_paperwork(path):
            teams.append(Submission(team_name(path), path))
    namesakes = Counter(student for student, _ in uploads)
    for (student, user), own in uploads.items():
        team = student if namesakes[student] == 1 else f"{student}_{user}"
        teams.append(_newest_upload(team, [upload[1:] for upload in sorted(own)]))
    return teams


def _newest_upload(team: str, uploads: list[tuple[str, Path]]) -> Submission:
    loose: dict[str, Path] = {}
    whole: Path | None = None
    for name, path in uploads:
        if path.is_dir() or reading.is_archive(path):
            whole, loose = path, {}
        else:
            loose.pop(name, None)
            loose[name] = path
    if whole and not any(name == FILE_NAME or name.endswith(".py") for name in loose):
        return Submission(team, whole)
    return Submission(team, [*loose.values()][-1], tuple(loose.items()))


def _files_as_before(submission: Submission, game: Game, workspace: Workspace) -> reading.Files:
    recogniser = Recogniser(game, workspace, as_before=True)
    if not submission.uploads:
        return recogniser.path(Path(submission.bot), alone=True)
    files = reading.tidy(reading.read_files(submission.listing()))
    if len(candidates := runnable(files)) > 1 and FILE_NAME not in files:
        return with_main(files, candidates[-1])
    return recogniser.files(files)
