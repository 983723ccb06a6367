"""A competition that outlives the version of a bundled bot which played in it."""

import shutil

from hushroom.submissions.bundled import bundled_files, is_another_version
from tests.competition.classes import make_class
from tests.support import ROOT, hushroom, hushroom_json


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
