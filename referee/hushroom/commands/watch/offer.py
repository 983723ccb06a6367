"""The bots that a page may choose from. It chooses by name, and so can never give a path."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hushroom.commands.named_bots import split_values, team_names, told_apart, values_of
from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import EXTERNAL, HUMAN
from hushroom.submissions import files as reading
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names
from hushroom.submissions.class_archive import unpack_class
from hushroom.submissions.entry import bots_among
from hushroom.submissions.intake import find_submissions
from hushroom.submissions.manifest import FILE_NAME
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.submission import Submission
from hushroom.submissions.unusable import Unusable
from hushroom.text import one_line

_WITH = f"{HUMAN}+"


class Side(NamedTuple):
    bot: str
    """Its name in the offer."""
    person: bool = False
    """Whether a person takes the side's first seat from the bot."""

    @property
    def team(self) -> str:
        return _WITH + self.bot if self.person and self.bot != HUMAN else self.bot


class Offer:
    def __init__(self, game: Game, workspace: Workspace, bots: Sequence[str]) -> None:
        self._game, self._workspace = game, workspace
        self._sources: dict[str, Callable[[], Snapshot]] = {}
        self._built: dict[str, Program] = {}
        self._own_names = [HUMAN, EXTERNAL, *bundled_names(game.name)]
        self._names_of_paths: dict[str, str] = {}
        self.has_class = False
        self.named = [side for bot in bots if (side := self._take(bot))]
        """The sides that the user named."""
        for name in self._own_names[2:]:
            self._sources[name] = partial(snapshot_of, name, game, workspace)
        self.names = [*self._sources, HUMAN, *[EXTERNAL] * (EXTERNAL in dict(self.named))]

    def prepare(self, name: str) -> tuple[Program, Snapshot]:
        """Its files are read again each time, so that an edited bot plays the next deal."""
        try:
            snapshot = self._sources[name]()
            if snapshot.hash not in self._built:
                self._built[snapshot.hash] = build(snapshot, self._workspace)
        except Unusable as problem:
            raise Unusable(f"{name} cannot play. {problem.reason}", problem.output) from None
        given = next((bot for bot, its in self._names_of_paths.items() if its == name), "")
        values = values_of(given, snapshot.manifest)
        return replace(self._built[snapshot.hash], parameters=values), snapshot

    def _take(self, given: str) -> Side | None:
        """None for a class, whose teams are only offered."""
        person = given.startswith(_WITH) and given != _WITH and not Path(given).exists()
        bot = given.removeprefix(_WITH) if person else given
        if bot in self._own_names:
            return Side(bot, person)
        if bot and not person and (submissions := self._class_in(Path(bot))):
            self.has_class = True
            for each in submissions:
                self._add(each.team, partial(each.snapshot, self._game, self._workspace))
            return None
        if bot not in self._names_of_paths:
            source = partial(snapshot_of, split_values(bot)[0], self._game, self._workspace)
            self._names_of_paths[bot] = name = self._add(team_names([bot])[0], source)
            self.prepare(name)  # so that a mistyped path is refused in the terminal
        return Side(self._names_of_paths[bot], person)

    def _add(self, team: str, source: Callable[[], Snapshot]) -> str:
        name = told_apart([*self._own_names, *self._sources, one_line(team)])[-1]
        self._sources[name] = source
        return name

    def _class_in(self, path: Path) -> list[Submission]:
        """Its teams, if it holds several bots, or several things and is no bot itself."""
        with suppress(InputError):
            if path.is_file() and reading.is_archive(path):
                path = unpack_class(path, self._workspace.root).folder
            if not any((path / name).exists() for name in (FILE_NAME, "bot.py", "main.py")):
                teams = find_submissions(path, self._game).submissions
                several = len([*islice(filter(self._is_surely_a_bot, teams), 2)]) == 2
                if several or (len(teams) > 1 and not self._can_be_read(path)):
                    return teams
        return []

    def _is_surely_a_bot(self, submission: Submission) -> bool:
        """Any script can be read as a bot, even if it is only another's helper."""
        path = Path(submission.bot)
        if submission.members or reading.is_archive(path):
            return bool(submission.members) or self._can_be_read(path)
        with suppress(Unusable, OSError):
            paths = reading.list_folder(path) if path.is_dir() else {path.name: path}
            return bool(bots_among(reading.read_files(paths)))
        return False

    def _can_be_read(self, path: Path) -> bool:
        with suppress(Unusable):
            return bool(snapshot_of(path, self._game, self._workspace))
        return False
