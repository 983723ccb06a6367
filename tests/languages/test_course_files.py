"""Which files are the course's submissions, and which go into each one's seat."""

import shutil
import tomllib
from pathlib import Path

import pytest

from hushroom.errors import InputError
from hushroom.games import Lineup
from hushroom.games.registry import find_game
from tests.support import write

COURSE = Path(__file__).parent / "course"
CARDS = find_game("guess-my-hand").course
ESCAPE = find_game("escape").course


def names(paths):
    return [path.name for path in paths]


def test_a_class_is_found_in_its_folder_or_from_the_one_above():
    for folder in (COURSE, COURSE / "teams"):
        assert names(CARDS.submissions(folder)) == ["strategies_7.py", "strategies_8.py"]
    for folder in (COURSE, COURSE / "escape"):
        assert names(ESCAPE.submissions(folder)) == ["g1c", "g2i"]
    assert CARDS.submissions(COURSE / "escape") is None
    assert ESCAPE.submissions(COURSE / "teams") is None


def test_ordinary_bots_are_never_passed_over(tmp_path):
    teams = shutil.copytree(COURSE / "teams", tmp_path / "teams")
    write(teams / "new" / "bot.toml", 'run = "./bot"')
    write(teams / "utils.py", "")
    modern = write(teams / "strategies_9.py", "from hushroom_sdk import GuessMyHandBot")
    assert names(CARDS.submissions(teams)) == ["new", *(f"strategies_{n}.py" for n in (7, 8, 9))]
    assert CARDS.package(modern) is None
    assert CARDS.submissions(teams.rename(tmp_path / "class")) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.zip", ""), ("a", "#!/bin/sh"), ("a/b/bot.toml", ""), ("a/b.py", "import hushroom_sdk")],
)
def test_one_old_submission_does_not_hide_the_rest_of_a_class(tmp_path, name, text):
    shutil.copy(COURSE / "teams/strategies_7.py", tmp_path)
    shutil.copytree(COURSE / "escape/g1c", tmp_path / "g1c")
    assert CARDS.submissions(tmp_path) and ESCAPE.submissions(tmp_path)
    write(tmp_path / name, text)
    assert CARDS.submissions(tmp_path) is None and ESCAPE.submissions(tmp_path) is None


def test_a_huge_submission_is_refused_unread(tmp_path):
    team = shutil.copytree(COURSE / "escape/g2i", tmp_path / "g2i")
    with (team / "table.bin").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match="more than 200 MB"):
        ESCAPE.package(team)


@pytest.mark.parametrize(
    ("source", "helpers"),
    [
        ("import teams.g.a", {"g/__init__.py", "g/a.py", "g/b.py"}),
        ("from teams.g import c", {"g/__init__.py", "g/c.py"}),
        ("def late():\n    from teams import utils", {"utils.py"}),
        ("from . import utils", {"utils.py"}),
        ("__import__('teams.utils')", {"utils.py"}),
        ("import teams.strategies_2, teams.link, teams.linked.a, teams.absent", set()),
        ("'teams.' + 'teams.../outside'; 'teams." + "x" * 300 + "'", set()),
        ("import teams.utils, (", set()),
        ("\0", set()),
    ],
)
def test_a_seat_gets_only_the_helpers_that_it_imports(tmp_path, source, helpers):
    teams = tmp_path / "teams"
    for name in ("g/__init__.py", "g/c.py", "utils.py", "strategies_2.py"):
        write(teams / name, "")
    write(teams / "g/a.py", "from .b import x")
    write(teams / "g/b.py", "import teams.g.a")
    (teams / "link.py").symlink_to("strategies_2.py")
    (teams / "linked").symlink_to("g")
    files = CARDS.package(write(teams / "strategies_1.py", source))
    assert set(files) == {"bot.toml", *(f"teams/{name}" for name in {"strategies_1.py", *helpers})}


def test_a_link_is_not_a_submission(tmp_path):
    (tmp_path / "strategies_1.py").symlink_to(COURSE / "teams/strategies_7.py")
    with pytest.raises(InputError, match="symbolic link"):
        CARDS.package(tmp_path / "strategies_1.py")


@pytest.mark.parametrize(
    ("team", "only"),
    [("g2c", {"mode": "coordinated"}), ("g2i", {"mode": "independent"}), ("g2", None)],
)
def test_a_java_team_plays_the_version_that_its_name_ends_in(tmp_path, team, only):
    write(tmp_path / "Player.java", f"/* ours */ package escape.{team};")
    write(tmp_path / "Player.class", "stale")
    files = ESCAPE.package(tmp_path)
    assert tomllib.loads(files["bot.toml"].decode()).get("only") == only
    assert [name for name in files if team in name] == [f"escape/{team}/Player.java"]


def test_the_simulator_is_not_a_team():
    with pytest.raises(InputError, match="simulator"):
        ESCAPE.package(COURSE / "escape/sim")


def test_the_results_file_names_teams_by_number():
    assert ",".join(CARDS.results_header) == "P1 [NS],P2 [EW],Score P1,Score P2,Seed"
    lineup = Lineup(("strategies_10", "champion"), (0, 1, 0, 1))
    row = CARDS.results_row(lineup, [90.0, 101.0, 90.0, 101.0], 17)
    assert list(map(str, row)) == ["10", "champion", "90", "101", "17"]
