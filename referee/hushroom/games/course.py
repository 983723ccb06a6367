"""Bots that were written for an earlier simulator of a game, and that simulator's results file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from hushroom.games.lineups import Lineup


class CourseInterface(ABC):
    """Wraps such a bot as an ordinary one. It only reads files, and never runs them."""

    results_header: Sequence[str] = ()
    """The columns of the simulator's results file, if it had one."""

    @abstractmethod
    def submissions(self, folder: Path) -> list[Path] | None:
        """The teams' files or folders, if `folder` is a whole class in this layout."""

    @abstractmethod
    def package(self, path: Path) -> dict[str, bytes] | None:
        """If `path` is one such bot, the files of a bot folder that runs it, with a bot.toml."""

    def results_row(
        self, lineup: Lineup, scores: Sequence[float | None], deal: int
    ) -> Sequence[object]:
        return ()
