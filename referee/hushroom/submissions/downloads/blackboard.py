"""Blackboard: `TASK_USER_attempt_TIME_FILE`, and a receipt `TASK_USER_attempt_TIME.txt`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from hushroom.games.course import beginning_of
from hushroom.submissions.contents import clean_name
from hushroom.submissions.submission import Member, Submission
from hushroom.text import decode_text, shared_start

NAME = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
_STUDENT = re.compile(r"\s*Name:[ \t]*(.{1,200}?)(?: \(([^()\n]+)\))?[ \t]*$", re.MULTILINE | re.I)
_RENAMED = re.compile(r"Original filename: ([^/\0\n]{1,200})\n\s*Filename: (.+)")


def submissions(entries: Mapping[str, Path]) -> list[Submission]:
    students: dict[str, list[tuple[str, str, Path]]] = defaultdict(list)
    for name, path in entries.items():
        if match := NAME.fullmatch(name):
            students[match["who"]].append((match["time"], match["file"] or "", path))
    # Both the task and the user name may hold underscores.
    task = shared_start(students).rpartition("_")[0]
    found = []
    for who, parts in students.items():
        parts.sort(key=lambda part: part[0])
        receipts = [decode_text(beginning_of(path)) for _, name, path in parts if not name]
        student = _STUDENT.match(receipts[-1]) if receipts else None
        user = who.removeprefix(f"{task}_") if task else who.rpartition("_")[2]
        name, user = (clean_name(student[1]), student[2] or user) if student else ("", user)
        originals = {new: old for text in receipts for old, new in _RENAMED.findall(text)}
        # An attempt that is only a comment replaces no files.
        latest = max((time for time, file, _ in parts if file), default=None)
        uploads = [
            (originals.get(path.name, file), path)
            for time, file, path in parts
            if file and time == latest
        ] or [("receipt.txt", parts[-1][2])]
        member = Member("blackboard", user, "username", name)
        found.append(Submission(name or user, uploads[-1][1], uploads, (member,)))
    return found
