"""A competition that outlives the version of Hushroom's code that played in it."""

import hashlib
import shutil

import pytest

from hushroom.submissions import bundled
from hushroom.submissions.bundled import (
    bundled_files,
    bundled_names,
    is_another_version,
    is_same_code,
)
from tests.competition.classes import make_class, stored_games
from tests.support import ROOT, hushroom, hushroom_json, require


def test_a_closed_competition_still_prints_and_audits_when_a_yardstick_has_changed(tmp_path):
    earlier = shutil.copytree(ROOT / "bots", tmp_path / "earlier")
    with (earlier / "hushroom_bots/guess_my_hand/random.py").open("a") as source:
        source.write("# as an earlier release had it\n")
    make_class(tmp_path / "in", a="pass")
    out = tmp_path / "r.hushroom"
    settings = ("--game", "guess-my-hand", "--games", 1, "--yardsticks", "random", "--out", out)
    before = hushroom_json("compete", tmp_path / "in", *settings, env={"PYTHONPATH": str(earlier)})
    hushroom("reveal", out)

    assert hushroom_json("compete", tmp_path / "in", *settings) == before
    verdicts = {each["team"]: each for each in hushroom_json("audit", out)["teams"]}
    assert verdicts["a"]["verdict"] == "clean"
    assert "has other code for it" in verdicts["random (yardstick)"]["evidence"][0]


def test_a_team_cannot_pass_for_another_version_of_a_bundled_bot():
    files = bundled_files("escape", "random")
    earlier = files["bot.toml"].replace(b"sha256 ", b"sha256 0")
    assert not is_another_version("escape", files)
    assert is_another_version("escape", {"bot.toml": earlier})
    assert not is_another_version("escape", {"bot.toml": earlier, "hushroom_bots.py": b""})
    assert not is_another_version("escape", {"bot.toml": earlier + b'build = "make"\n'})


def test_a_bundled_bots_hash_covers_what_it_imports(tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "bots/hushroom_bots", tmp_path / "hushroom_bots")
    monkeypatch.setattr(bundled, "package_folder", lambda name: copy)

    def changed_by(file, text="# changed\n"):
        before = {name: bundled_files("escape", name) for name in bundled_names("escape")}
        with (copy / file).open("a") as source:
            source.write(text)
        return {name for name, files in before.items() if files != bundled_files("escape", name)}

    habits = {"fourth-turn", "odd-home", "polite", "stubborn", "third-turn", "two-homes"}
    assert changed_by("escape/_habit.py", "from . import _deeper\n") == habits
    assert changed_by("escape/_deeper.py") == habits
    assert changed_by("escape/champion/weights/3.txt") == {"champion"}
    assert changed_by("escape/__init__.py", "X = 1\n") == set(bundled_names("escape"))
    assert is_another_version("escape", without_helpers("polite"))


def without_helpers(name):
    digest = hashlib.sha256((ROOT / f"bots/hushroom_bots/escape/{name}.py").read_bytes())
    command = f'["python", "-m", "hushroom_bots.escape.{name}"]'
    return {"bot.toml": f"# source sha256 {digest.hexdigest()}\nrun = {command}\n".encode()}


def test_a_bundled_bot_that_was_hashed_without_its_helpers_is_recognised():
    assert bundled_files("escape", "sticky") == without_helpers("sticky")
    assert not is_another_version("escape", without_helpers("polite"))
    assert is_same_code("escape", without_helpers("polite"), bundled_files("escape", "polite"))
    assert not is_same_code("escape", without_helpers("polite"), without_helpers("stubborn"))


@pytest.mark.slow
def test_a_course_team_keeps_its_games_when_the_java_sdk_has_changed(tmp_path):
    require("java", "javac")
    earlier = shutil.copytree(ROOT / "sdk", tmp_path / "earlier")
    with (earlier / "hushroom_sdk/languages/java/common/hushroom/Json.java").open("a") as source:
        source.write("// as an earlier release had it\n")
    team = shutil.copytree(ROOT / "tests/languages/course/escape/g1c", tmp_path / "escape/g1c")
    out = tmp_path / "r.hushroom"
    room = ("--rooms", 2, "--pair-seats", "", "--games", 1, "--max-turns", 20)
    command = ("compete", team.parent, "--game", "escape", *room, "--out", out)
    hushroom(*command, env={"PYTHONPATH": str(earlier)})
    before = stored_games(out)
    hushroom(*command)
    assert stored_games(out, superseded=True) == before

    hushroom("reveal", out)
    hushroom(*command)
    with (team / "Player.java").open("a") as source:
        source.write("// a new submission\n")
    assert "is closed" in hushroom(*command, status=2).stderr
