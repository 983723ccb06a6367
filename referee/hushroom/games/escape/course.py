"""The course's 2017 interface: Java folders `escape/<team>/`. See docs/course-bots.md."""

import json
import re
from pathlib import Path

from hushroom.games import InputError
from hushroom.games.course import (
    CourseInterface,
    add_own_file,
    beginning_of,
    class_in_layout,
    is_ordinary_bot,
)
from hushroom.games.sdk_files import sdk_files

_PACKAGE_LINE = re.compile(rb"\bpackage\s+escape\s*\.\s*(\w+)\s*;")
_SIMULATOR = "sim"
_SAMPLES = ("g0", "random")
_MODE_OF_ENDING = {"c": "coordinated", "i": "independent"}


class Course2017(CourseInterface):
    def submissions(self, folder: Path) -> list[Path] | None:
        teams = class_in_layout(folder, "escape", _is_submission)
        return teams if teams and any(map(_package_of, teams)) else None

    def package(self, path: Path) -> dict[str, bytes] | None:
        team = _package_of(path)
        if team is None:
            return None
        if team == _SIMULATOR:
            raise InputError(f"{path} is the course's simulator. Give a team's folder beside it.")
        own: dict[str, bytes] = {}
        for file in sorted(path.rglob("*")):
            if file.is_file() and _is_part_of_submission(relative := file.relative_to(path)):
                add_own_file(own, f"escape/{team}/{relative.as_posix()}", file)
        return _with_adapter(team, own)

    def is_sample(self, path: Path) -> bool:
        return path.name in _SAMPLES and _package_of(path) == path.name

    def is_repackaged(self, earlier: dict[str, bytes], files: dict[str, bytes]) -> bool:
        own = _own_files(files)
        if not own or own != _own_files(earlier) or "CourseSeat.java" not in earlier:
            return False
        return files == _with_adapter(min(own).split("/")[1], own)


def _with_adapter(team: str, own: dict[str, bytes]) -> dict[str, bytes]:
    files = sdk_files("languages", "java", "common") | sdk_files("course", "java") | own
    return files | {"bot.toml": _bot_toml(team, own).encode()}


def _own_files(files: dict[str, bytes]) -> dict[str, bytes]:
    return {
        name: content
        for name, content in files.items()
        if name.startswith("escape/") and not name.startswith(f"escape/{_SIMULATOR}/")
    }


def _is_submission(path: Path) -> bool:
    # A team whose Player.java is amiss counts, so that it is excluded with a reason.
    return path.name != _SIMULATOR and any(path.glob("*.java")) and not is_ordinary_bot(path)


def _package_of(path: Path) -> str | None:
    """The team that this folder's Player.java says that it belongs to."""
    if is_ordinary_bot(path):
        return None
    match = _PACKAGE_LINE.search(beginning_of(path / "Player.java"))
    return match[1].decode() if match else None


def _is_part_of_submission(relative: Path) -> bool:
    # javac would prefer a stale class file to the source beside it.
    return relative.suffix != ".class" and not any(part[0] == "." for part in relative.parts)


def _bot_toml(team: str, own: dict[str, bytes]) -> str:
    sources = [content for name, content in own.items() if name.endswith(".java")]
    encoding = "UTF-8" if all(map(_is_utf8, sources)) else "ISO-8859-1"
    # Name every source in the package: javac cannot find a class in a file of another name.
    roots = sorted(name for name in own if name.endswith(".java") and name.count("/") == 2)
    build = ["javac", "-nowarn", "-encoding", encoding, "-d", "classes", "CourseSeat.java", *roots]
    build.insert(1, "-XDstringConcat=inline")  # or each seat spends 20 ms on its first `+`
    run = "java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -cp classes:. CourseSeat"
    lines = [
        'games = ["escape"]',
        f"build = {json.dumps(build, ensure_ascii=False)}",
        f'run = "{run} escape.{team}.Player"',
        'transport = "socket"',
    ]
    if mode := _MODE_OF_ENDING.get(team[-1]):
        lines.append(f'only = {{ mode = "{mode}" }}')
    return "\n".join(lines) + "\n"


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content
