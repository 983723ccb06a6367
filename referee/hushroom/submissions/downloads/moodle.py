"""Moodle: a folder `NAME_ID_assignsubmission_KIND`, or files whose names begin so."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hushroom.submissions.files import list_folder
from hushroom.submissions.submission import Member, Submission
from hushroom.submissions.unusable import Unusable

NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")


def submissions(entries: Mapping[str, Path]) -> list[Submission]:
    parts = defaultdict(list)
    for name, path in entries.items():
        if match := NAME.fullmatch(name):
            member = Member("moodle", match["id"] or "", "participant", match["name"].strip())
            parts[member].append((match["kind"], match["file"], path))
    found = []
    for member, own in parts.items():
        # Somebody who only typed a text is still a team, to be excluded by name.
        uploads = [(name, path) for kind, name, path in own if kind == "file"] or [own[0][1:]]
        loose = [(name, path) for name, path in uploads if name]
        found.append(Submission(member.name, uploads[-1][1], loose, (member,)))
    return _joined(found)


def _joined(students: list[Submission]) -> list[Submission]:
    """Older versions repeat a group's work for each member, as `GROUP-FULL NAME`."""
    all_in_groups = all("-" in each.team for each in students)
    namesakes = defaultdict(list)
    for each in students:
        work = _fingerprint(each) if "-" in each.team else None
        for hyphen in re.finditer(r"(?<=.)-(?=\D)", each.team):
            group, person = each.team[: hyphen.start()], each.team[hyphen.end() :]
            # Jean-Luc and Jean-Paul may both hand in the starter, and are no group.
            if work and (all_in_groups or (" " in group and " " in person)):
                namesakes[group, work].append(each)
    teams = {each.bot: each for each in students}
    groups = []
    for group, work in sorted(namesakes, key=lambda key: -len(key[0])):
        same = [each for each in namesakes[group, work] if each.bot in teams]
        if len(same) > 1:
            members = (m._replace(name=m.name[len(group) + 1 :]) for s in same for m in s.members)
            copies = [path for each in same for path in teams.pop(each.bot).paths]
            groups.append(replace(same[0], team=group, members=tuple(members), copies=copies))
    return [*groups, *teams.values()]


def _fingerprint(submission: Submission) -> bytes | None:
    digest = hashlib.sha256()
    try:
        for name, path in (submission.listing() or list_folder(Path(submission.bot))).items():
            with path.open("rb") as file:
                digest.update(ascii(name).encode() + hashlib.file_digest(file, "sha256").digest())
    except (Unusable, OSError):
        return None
    return digest.digest()
