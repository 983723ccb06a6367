"""The course's 2024 interface: `teams/strategies_<number>.py`. See docs/course-bots.md."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hushroom.games import Lineup
from hushroom.games.course import CourseInterface, add_own_file, class_in_layout, is_ordinary_bot
from hushroom.games.python_source import imports_in, syntax_nodes

_TEAM = re.compile(r"strategies_([0-9]+)")
_PACKAGE = "teams"


class Course2024(CourseInterface):
    results_header = ("P1 [NS]", "P2 [EW]", "Score P1", "Score P2", "Seed")

    def submissions(self, folder: Path) -> list[Path] | None:
        return class_in_layout(folder, _PACKAGE, _is_submission)

    def package(self, path: Path) -> dict[str, bytes] | None:
        if not _is_submission(path):
            return None
        own_name = f"{_PACKAGE}/{path.name}"
        files: dict[str, bytes] = {}
        add_own_file(files, own_name, path)
        unread = [own_name]
        while unread:
            name = unread.pop()
            for helper in _helpers(path.parent, name, files[name]):
                helper_name = f"{_PACKAGE}/{helper.relative_to(path.parent).as_posix()}"
                if helper_name not in files:
                    add_own_file(files, helper_name, helper)
                    unread.append(helper_name)
        files["bot.toml"] = (
            'games = ["guess-my-hand"]\n'
            f'run = "python -m hushroom_sdk.course.guess_my_hand {own_name}"\n'
        ).encode()
        return files

    def is_sample(self, path: Path) -> bool:
        return path.stem == "strategies_0" and _is_submission(path)

    def results_row(
        self, lineup: Lineup, scores: Sequence[float | None], deal: int
    ) -> Sequence[object]:
        teams = [int(match[1]) if (match := _TEAM.fullmatch(t)) else t for t in lineup.teams]
        whole_scores = ["" if score is None else int(score) for score in scores[:2]]
        return (*teams, *whole_scores, deal)


def _is_submission(path: Path) -> bool:
    named_so = path.suffix == ".py" and _TEAM.fullmatch(path.stem) is not None
    return named_so and path.is_file() and not is_ordinary_bot(path)


def _helpers(teams: Path, name: str, source: bytes) -> Iterator[Path]:
    """The files under `teams` that this source imports, but for other teams' submissions."""
    # A string may be for importlib.import_module("teams.group9.tables").
    values = (node.value for node in syntax_nodes(source) if isinstance(node, ast.Constant))
    quoted = [value.split(".") for value in values if isinstance(value, str)]
    for module in (*imports_in(source, name.split("/")[:-1]), *quoted):
        if module[:1] != [_PACKAGE] or not all(part.isidentifier() for part in module):
            continue
        inside = module[1:]
        candidates = [Path(*inside[:depth], "__init__.py") for depth in range(len(inside) + 1)]
        if inside and not _TEAM.fullmatch("/".join(inside)):
            candidates.append(Path(*inside).with_suffix(".py"))
        for candidate in candidates:
            if _is_unlinked_file(teams, candidate):
                yield teams / candidate


def _is_unlinked_file(teams: Path, relative: Path) -> bool:
    """A link could lead to another team's file, or to one of the referee's."""
    try:
        path = teams.resolve() / relative
        return path.is_file() and path.resolve() == path
    except OSError:  # such as a name too long to be a file's
        return False
