"""A game from another package needs no change to the core."""

import shutil

import pytest

from tests.languages.toolchains import require_language
from tests.support import ROOT, SAMPLES, hushroom, hushroom_json, write

BOT = """
    from hushroom_sdk import Bot

    class Picker(Bot):
        game = "nearest"

        def act(self, request):
            return {pick}

    Picker.run()
"""


@pytest.fixture
def installed(tmp_path):
    site = tmp_path / "site"
    write(site / "toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    entries = "[hushroom.games]\nnearest = toy_game:Nearest\nbroken = missing:Game\n"
    write(site / "toy-1.dist-info/entry_points.txt", entries)
    shutil.copy(SAMPLES / "toy_game.py", site)
    for team, pick in {"middle": "request['highest'] // 2", "low": "1", "wild": "-5"}.items():
        write(tmp_path / f"class/{team}.py", BOT.format(pick=pick))
    return {"env": {"PYTHONPATH": str(site)}, "cwd": tmp_path}


def test_it_plays_through_play_and_compete(installed):
    played = hushroom_json(
        "play", "nearest", "class/low.py", "class/wild.py", "--highest", 1, **installed
    )
    assert played["games"][0]["scores"] == [0, 0]
    assert played["games"][0]["faults"][0]["message"].startswith("must pick a number from 1 to 1.")

    flags = ("--game", "nearest", "--highest", 100, "--out", "toy.hushroom", "--seed", 1)
    rows = hushroom_json("compete", "class", *flags, **installed)["standings"]
    assert [(row["rank"], row["team"], row["games"]) for row in rows] == [
        (1, "middle", 400),
        (2, "low", 400),
        (2, "wild", 400),
    ]
    assert "seat 1 plays 50" in hushroom("replay", "toy.hushroom", **installed).stdout


def test_its_bots_can_be_checked_and_compared(installed):
    game = ("--game", "nearest")
    assert hushroom_json("check", "class/low.py", *game, **installed)["passed"]
    [finding] = hushroom_json("check", "class/wild.py", *game, status=1, **installed)["findings"]
    assert "must pick a number" in finding["message"]
    pair = ("class/low.py", "class/middle.py")
    assert hushroom_json("compare", *pair, *game, "--seed", 1, **installed)["better"] == "middle"


@pytest.mark.slow
def test_it_gets_random_and_starters_that_play_without_fault_and_audit_clean(installed):
    folder = installed["cwd"] / "starters"
    languages = ["c", "java", "javascript", "python"]
    for language in languages:
        require_language(language)
        hushroom("new", folder / language, "--game", "nearest", "--lang", language, **installed)
    assert '"ask":"pick","highest":10}' in (folder / "c/README.md").read_text()
    flags = ("--game", "nearest", "--games", 2, "--yardsticks", "random", "--move-time", 20)
    rows = hushroom_json("compete", folder, *flags, "--out", "all", "--seed", 1, **installed)
    assert len({(row["mean"], row["faults"]) for row in rows["standings"]}) == 1
    assert [row["faults"] for row in rows["standings"]] == [0] * 5
    audit = hushroom_json("audit", "all", "--team", "python", **installed)
    assert (audit["mismatches"], audit["teams"][0]["verdict"]) == ([], "clean")


def test_a_game_that_cannot_load_says_so(installed):
    assert "could not be loaded" in hushroom("play", "broken", "a", status=2, **installed).stderr


def test_the_docs_show_this_game():
    code = (SAMPLES / "toy_game.py").read_text().split('"""\n\n', 1)[1]
    assert code in (ROOT / "docs/writing-a-game.md").read_text()
