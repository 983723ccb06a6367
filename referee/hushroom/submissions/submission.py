"""What one team handed in, and who its members are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import files as reading
from hushroom.submissions.contents import clean_name
from hushroom.submissions.recognise import Recogniser
from hushroom.submissions.snapshot import Snapshot, freeze, snapshot_of


class Member(NamedTuple):
    """A student, as a course system knows them. What its download does not say is empty."""

    system: str
    id: str
    id_kind: str
    """`user` or `anonymous` in Canvas, `participant` in Moodle, `username` in Blackboard, and
    `sid` in Gradescope. Moodle's is not the user's ID, but the one in its grading worksheet."""
    name: str = ""
    email: str = ""


@dataclass(frozen=True)
class Submission:
    team: str
    bot: str | Path
    """A bundled bot's name, or the newest thing that the team handed in."""
    uploads: Sequence[tuple[str, Path]] = ()
    """Loose files from a course system that belong together, oldest first, with their own names."""
    members: tuple[Member, ...] = ()
    copies: Sequence[Path] = ()
    """The same work again, under the names of a group's other members."""

    @property
    def source(self) -> str:
        return clean_name(Path(self.bot).name)

    @property
    def paths(self) -> set[Path]:
        return {Path(self.bot), *self.copies, *(path for _, path in self.uploads)}

    def snapshot(self, game: Game, workspace: Workspace) -> Snapshot:
        if not self.uploads:
            return snapshot_of(self.bot, game, workspace, alone=True)
        paths = self.listing()
        files = Recogniser(game, workspace).files(reading.read_files(paths), list(paths))
        return freeze(files, game, workspace)

    def listing(self) -> dict[str, Path]:
        """The uploads' files. An organiser may have unzipped one of them in place."""
        paths: dict[str, Path] = {}
        for name, path in self.uploads:
            if path.is_dir():
                paths |= {f"{name}/{n}": file for n, file in reading.list_folder(path).items()}
            elif path.is_file():
                paths[name] = path
        return paths


def members_by_team(submissions: Iterable[Submission]) -> dict[str, list[dict[str, str]]]:
    """As a results file keeps them."""
    return {each.team: [m._asdict() for m in each.members] for each in submissions if each.members}
