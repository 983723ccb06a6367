"""The manual's example, as a student would follow it."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT, hushroom, hushroom_json

LOOP, BOT, TRAIN = re.findall(r"```python\n(.*?)```", (ROOT / "docs/learning.md").read_text(), re.S)


def test_the_first_loop_plays_a_game(capsys):
    exec(LOOP, {})
    assert re.search(r"player_4 .*'escaped'", capsys.readouterr().out)


@pytest.mark.slow
def test_it_learns_to_beat_random_and_passes_check(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "train.py").write_text(TRAIN)
    subprocess.run([sys.executable, tmp_path / "train.py"], check=True)
    hushroom("check", tmp_path, "--game", "escape")
    flags = "--game", "escape", "--players", 5, "--games", 400, "--seed", 1
    assert hushroom_json("compare", tmp_path, "random", *flags)["better"] == tmp_path.name
