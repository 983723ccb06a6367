"""Which of a simulator's files are its own, and which are each team's. Nothing here runs them."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hushroom.errors import InputError
from hushroom.games.course import add_own_file

_CLASS_FOLDERS = ("players", "teams", "agents", "bots", "strategies", "submissions")
_HOUSE_WORDS = {"init", "base", "abstract", "default", "random", "common", "utils", "constants"}
_HOUSE_WORDS |= {"player", "agent", "bot", "strategy"}
_NOT_SOURCE = {"__pycache__", "node_modules", "site-packages"}


@dataclass(frozen=True)
class Layout:
    root: Path
    teams: Path
    """The folder with an entry for each team. It is the root if they have none to themselves."""
    shared: tuple[Path, ...] = ()

    def entry_of(self, path: Path) -> Path:
        return self.teams / path.relative_to(self.teams).parts[0]

    def is_team(self, path: Path) -> bool:
        """Whether this is, or lies in, some team's entry. What is in doubt is a team's."""
        if self.teams not in path.parents or any(map(path.is_relative_to, self.shared)):
            return False
        entry = self.entry_of(path)
        if self.teams == self.root:
            module = sys.modules.get(entry.stem)
            in_use = module is not None and not vars(module).get("__isolated__")
            return not in_use and entry != main_script()
        words = set(re.findall(r"[^_.]+", entry.stem.lower())) - {self.teams.name.removesuffix("s")}
        return entry.suffix != ".py" or not words <= _HOUSE_WORDS

    def files(self, entry: Path, place: Path | None = None) -> dict[str, bytes]:
        """All that a seat sees, by name within the root. The team's `entry` goes to `place`."""
        place, files = place or entry, dict[str, bytes]()
        name = place.name.removesuffix(".py")
        for path in self._simulators_files(name, place.suffix == ".py"):
            add_own_file(files, path.relative_to(self.root).as_posix(), path)
        for path in _walk(entry):
            inside = (place / path.relative_to(entry)).relative_to(self.root)
            add_own_file(files, inside.as_posix(), path)
        return files

    def modules(self) -> list[bytes]:
        """The source of the simulator itself."""
        return [path.read_bytes() for path in self._simulators_files("", False) if is_module(path)]

    def _simulators_files(self, team: str, is_one_file: bool) -> Iterator[Path]:
        """With the folders that are named for the team, such as data/player3."""
        entries = self.teams.iterdir() if self.teams != self.root else ()
        others = {entry.name.removesuffix(".py") for entry in entries if self.is_team(entry)}
        for path in _walk(self.root):
            folders = path.relative_to(self.root).parts[:-1]
            if any(map(path.is_relative_to, self.shared)):
                yield path
            elif self.teams in path.parents:
                own = is_one_file and self.entry_of(path).name == team
                yield from [path] if own or (is_module(path) and not self.is_team(path)) else []
            elif owners := others.intersection(folders):
                yield from [path] if owners == {team} else []
            elif is_module(path) and self.teams.name not in folders:  # not a copy of the class
                yield path

    def command(self, file: Path, class_pattern: str, imports: Sequence[Path] = ()) -> list[str]:
        paths = (file, self.entry_of(file), self.root, *imports)
        script, own, *folders = (path.relative_to(self.root).as_posix() for path in paths)
        return [
            "python",
            "-P",
            "-m",
            "hushroom_sdk.simulator",
            script,
            class_pattern,
            own,
            *folders,
        ]


def split_target(target: str) -> tuple[str, str]:
    """The path, and the name after its colon."""
    path, colon, name = target.rpartition(":")
    return (path, name.strip()) if colon and "/" not in name else (target, "")


def as_texts(values: Any) -> Any:
    """One stands for a list of it. What is neither is left for the caller to refuse."""
    values = [values] if isinstance(values, str | os.PathLike) else values
    return [*map(str, values)] if isinstance(values, Sequence | set | frozenset) else values


def is_module(path: Path) -> bool:
    return path.suffix in (".py", ".so")


def main_script() -> Path | None:
    file = getattr(sys.modules.get("__main__"), "__file__", None)
    return Path(file).resolve() if file else None


def import_folders() -> list[Path]:
    return [Path(folder).resolve() for folder in sys.path]


def layout_around(
    path: Path, shared: Sequence[str | os.PathLike[str]], root: Path | None
) -> Layout:
    """`path` is a team's file, a pattern for every team's, or the folder of teams."""
    if os.name != "posix":
        raise InputError("Isolating players needs Linux or macOS. On Windows, use WSL.")
    folders = [path, *path.parents] if path.is_dir() else [*path.parents]
    homes = [root] if root else [Path.cwd(), *import_folders()]
    above = [each for each in folders if each in homes and each.name not in _CLASS_FOLDERS]
    above = [
        each for each in above if each != path and not (each / "__init__.py").exists()
    ] or above
    home = root or next(iter(above), None)
    inside = [each for each in folders if not home or home in each.parents][:4]
    starred = [each.parent for each in (path, *path.parents) if "*" in each.name][-1:]
    named = [each for each in inside if each.name.lower() in _CLASS_FOLDERS]
    plural = [each for each in inside if each.name.endswith("s")]
    teams = next(iter([path] if path.is_dir() else [*starred, *named[::-1], *plural[::-1]]), None)
    if teams is None or teams == home:
        near = home and len(path.relative_to(home).parts) <= 3
        root = teams = teams or (home if near else None) or path.parent
    elif not (root or (home in teams.parents[:2])):
        root = teams.parent
    root = root or home or teams
    paths = tuple((root / each).resolve() for each in shared)
    for each in (each for each in paths if not each.exists() or root not in each.parents):
        raise InputError(f"`shared` names {each}, which is not a file or folder inside {root}.")
    return Layout(root, teams, paths)


def _walk(top: Path) -> Iterator[Path]:
    """A link could lead to another team's file, so none is followed."""
    if top.is_file() and not top.is_symlink():
        yield top
    for folder, folders, names in () if top.is_symlink() else os.walk(top):
        if "pyvenv.cfg" in names and folder != str(top):
            folders.clear()
            continue
        folders[:] = sorted(each for each in folders if each[0] != "." and each not in _NOT_SOURCE)
        paths = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.is_file() and not path.is_symlink())
