"""What `new-game` writes, untouched, and what happens to its results when it is edited."""

import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing

import pytest

from hushroom.commands.new_game import write_game
from hushroom.errors import InputError
from tests.kit.games import install
from tests.support import hushroom, hushroom_json

GAME = ("--game", "gold-rush")
COMPETE = ("compete", "class", *GAME, "--games", 4, "--yardsticks", "example", "--seed", 1)


def place(folder):
    """For a command that has the game installed."""
    path = f"{folder}/site:{folder}/Gold Rush/src"
    return {"cwd": folder, "env": {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert "hushroom check-game gold-rush" in hushroom("new-game", "Gold Rush", cwd=folder).stdout
    project = tomllib.loads((folder / "Gold Rush/pyproject.toml").read_text())["project"]
    install(folder / "site", project["entry-points"]["hushroom.games"])
    hushroom("new", "class/mine", *GAME, **place(folder))
    shutil.copytree(folder / "class/mine", folder / "class/yours")
    rows = hushroom_json(*COMPETE, "--out", "results", **place(folder))["standings"]
    assert len(rows) == 3 and not any(row["faults"] for row in rows)
    return folder


def test_its_own_tests_pass(course):
    command = [sys.executable, "-m", "pytest", "-q", "Gold Rush"]
    done = subprocess.run(command, **place(course), capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


def test_its_starter_passes_check_and_the_audit(course):
    checked = hushroom_json("check", "class/mine", *GAME, "--games", 1, **place(course))
    assert (checked["passed"], checked["warnings"]) == (True, [])
    audit = hushroom_json("audit", "results", "--games", 1, **place(course))
    assert audit["mismatches"] == [] and {each["verdict"] for each in audit["teams"]} == {"clean"}


@pytest.mark.parametrize(
    ("folder", "words"),
    [("2048", "Begin with a letter"), ("Escape", "already installed"), ("json", "json-game")],
)
def test_a_bad_name_writes_nothing(tmp_path, folder, words):
    with pytest.raises(InputError, match=words):
        write_game(tmp_path / folder)
    assert [*tmp_path.iterdir()] == []


def edited(course, tmp_path, file, old, new):
    folder = shutil.copytree(course, tmp_path / "course")
    source = folder / "Gold Rush/src/gold_rush" / file
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    shutil.copytree(folder / "class/mine", folder / "class/late")
    return folder


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("__init__.py", "version = 1", "version = 2", "its version was 1 and is now 2"),
        ("rules.py", "+= distance", "+= 25 * distance", "the scores were"),
        ("rules.py", "0 <= number <= 1", "0 <= number <= 0.6", "no longer legal"),
        ("rules.py", "<= self.turns", "< self.turns", "ends sooner"),
        ("rules.py", '"dig", ', '"dig", "hint": self.treasure, ', "something else under `hint`"),
    ],
)
def test_a_late_team_is_not_played_by_other_rules(course, tmp_path, file, old, new, words):
    folder = edited(course, tmp_path, file, old, new)
    said = hushroom(*COMPETE, "--out", "results", status=2, **place(folder)).stderr
    assert words in said and "Give a new --out" in said
    assert (folder / "results").read_bytes() == (course / "results").read_bytes()


def test_new_words_lock_nobody_out_nor_does_a_file_that_noted_no_version(course, tmp_path):
    folder = edited(
        course, tmp_path, "rules.py", 'return "must dig', '# Polite.\n        return "may dig'
    )
    with closing(sqlite3.connect(folder / "results")) as file, file:
        assert file.execute("DELETE FROM meta WHERE key = 'game_version'").rowcount == 1
    rows = hushroom_json(*COMPETE, "--out", "results", **place(folder))["standings"]
    assert "late" in {row["team"] for row in rows}
