"""Resuming a results file that was begun when downloads and uploads were read more simply.

A batch is known by its teams' names and hashes, so a team that has played must keep both. Reading
`as_before` gives the hash that it had: environments stay in an archive, and only the top of a
submission is searched for its program.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import files as reading
from hushroom.submissions.contents import clean_name
from hushroom.submissions.entry import runnable, with_main
from hushroom.submissions.intake import is_paperwork, team_name
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.recognise import Recogniser
from hushroom.submissions.snapshot import Snapshot, freeze
from hushroom.submissions.submission import Submission
from hushroom.submissions.unusable import Unusable

INTAKE_VERSION = 2
"""A results file that does not note this, under `intake`, is such a file."""
_CANVAS = re.compile(
    r"(?P<student>[^_]+?)(?:_late)?_(?P<user>\d{3,})_(?P<upload>\d{3,})_"
    r"(?P<stem>.+?)(?:-(?P<copy>\d+))?(?P<ending>(?:\.tar)?\.\w+)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Returning(Submission):
    before: Submission | None = None
    stored_hash: str | None = None

    def snapshot(self, game: Game, workspace: Workspace) -> Snapshot:
        if self.before and self.stored_hash:
            with suppress(Unusable):
                snapshot = freeze(_files_as_before(self.before, game, workspace), game, workspace)
                if snapshot.hash == self.stored_hash:
                    return snapshot
        return super().snapshot(game, workspace)


@dataclass(frozen=True)
class EarlierTeams:
    hashes: Mapping[str, str | None]
    """By name. An excluded team has None."""
    kept: Collection[str] = ()
    """Names that stay though they have not played: those that are skipped, or in a closed file."""

    def in_folder(self, found: Sequence[Submission], entries: list[Path]) -> list[Submission]:
        """The teams that were `found` among a folder's `entries`, under the names that they had."""
        owners = {path: each for each in found for path in each.paths}
        earlier = [(each, owners.get(Path(each.bot))) for each in _teams_as_before(entries)]
        pieces = Counter(now.bot for _, now in earlier if now)
        teams = []
        replaced = set()
        for before, now in earlier:
            # A team whose every file was taken for a team, and excluded, starts afresh.
            is_whole = now and pieces[now.bot] == 1 and before.team in self.hashes
            if is_whole or self.hashes.get(before.team) or before.team in self.kept:
                teams.append(self._returning(now or before, before))
                replaced.add((now or before).bot)
        return teams + [each for each in found if each.bot not in replaced]

    def named(self, submission: Submission) -> Submission:
        """For a team that a competition file names."""
        is_bundled = isinstance(submission.bot, str)
        return submission if is_bundled else self._returning(submission, submission)

    def _returning(self, now: Submission, before: Submission) -> Submission:
        stored_hash = self.hashes.get(before.team)
        return _Returning(before.team, now.bot, now.uploads, now.members, (), before, stored_hash)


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
