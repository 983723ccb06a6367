"""A simulator's own folder of players as a class, and each of its entries as a bot."""

import json
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from hushroom.commands.isolate.layout import Layout
from hushroom.games.course import CourseInterface


@dataclass(frozen=True)
class TeamEntries(CourseInterface):
    layout: Layout
    pattern: Path
    class_pattern: str

    @property
    def _name(self) -> str:
        return self.layout.entry_of(self.pattern).name

    def submissions(self, folder: Path) -> list[Path] | None:
        if folder.resolve() == self.layout.root:
            folder /= self.layout.teams.relative_to(self.layout.root)
        if folder.resolve() != self.layout.teams:
            return None
        return [path for path in folder.glob(self._name) if self.layout.is_team(path.resolve())]

    def package(self, path: Path) -> dict[str, bytes] | None:
        """The simulator's modules go in too, so that the bot runs on any worker."""
        layout, path, class_pattern = self.layout, path.resolve(), self.class_pattern
        inside = self.pattern.relative_to(layout.entry_of(self.pattern))
        in_class = path.parent == layout.teams
        # An upload is unpacked under a random name, which must not reach its hash.
        is_named = in_class or fnmatchcase(path.name, self._name)
        place = layout.teams / (path.name if is_named else self._name.replace("*", "0"))
        if path.is_file() and path.suffix == ".py" and (in_class or not inside.parts):
            file = place  # such as the simulator's own random_player.py
            class_pattern = class_pattern if layout.is_team(place) else class_pattern and "*"
        elif inside.parts and (found := sorted(path.glob(str(inside)))):
            file = place / found[0].relative_to(path)
        else:
            return None
        command = json.dumps(layout.command(file, class_pattern), ensure_ascii=False)
        return layout.files(path, place) | {"bot.toml": f"run = {command}\n".encode()}
