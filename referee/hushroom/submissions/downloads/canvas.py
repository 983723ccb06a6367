"""Canvas: `NAME[_LATE]_USER_UPLOAD_FILE`, or `[LATE_]anon_CODE_UPLOAD_FILE` if grading is blind."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from hushroom.games.course import beginning_of
from hushroom.submissions.files import ARCHIVE_ENDINGS
from hushroom.submissions.submission import Member, Submission

# A group's name keeps its underscores. A text entry or a link has no upload number.
NAME = re.compile(
    r"(?:(?:LATE_)?anon_(?P<code>[A-Za-z0-9]{5})"
    r"|(?P<name>[^_]+?|[^\WA-Z]+?)(?:_LATE|_late)?_(?P<user>\d{3,}))"
    r"_(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
)
_COPY_NUMBER = re.compile(r"(?<=.)-\d+(?=((\.tar)?\.\w+)?$)")
_CODE = (".py", ".toml", ".sh", ".js", ".java", ".c", ".cpp", ".h", ".rs")


def submissions(entries: Mapping[str, Path]) -> list[Submission]:
    uploads = defaultdict(list)
    for name, path in entries.items():
        if match := NAME.fullmatch(name):
            upload = int(match["upload"] or 0), match["file"] or "text.html", path
            uploads[member_in(match)].append(upload)
    found = []
    for member, numbered in uploads.items():
        own = _own_names([(name, path) for _, name, path in sorted(numbered)])
        found.append(Submission(member.name or f"anon_{member.id}", own[-1][1], own, (member,)))
    return found


def member_in(name: re.Match[str]) -> Member:
    if name["code"]:
        return Member("canvas", name["code"], "anonymous")
    return Member("canvas", name["user"], "user", name["name"])


def _own_names(uploads: list[tuple[str, Path]]) -> list[tuple[str, Path]]:
    """Canvas adds -1 to a name that the student has used before. Students number files too."""
    plain = {name: _COPY_NUMBER.sub("", name) for name, _ in uploads}
    alike = Counter(plain.values())
    code = [path for name, path in uploads if name.endswith(_CODE)]

    def is_mentioned(name: str) -> bool:
        return any(name.encode() in beginning_of(path) for path in code)

    def own_name(name: str) -> str:
        if plain[name] == name or is_mentioned(name):
            return name
        is_series = alike[plain[name]] > 1 and not name.endswith(_CODE + ARCHIVE_ENDINGS)
        return name if is_series and not is_mentioned(plain[name]) else plain[name]

    newest_first: dict[str, Path] = {}
    for name, path in reversed(uploads):
        newest_first.setdefault(own_name(name), path)
    return list(reversed(newest_first.items()))
