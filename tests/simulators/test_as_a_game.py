"""`hushroom.simulator`, through the real commands."""

import csv
import io
import json

import pytest

from tests.simulators.market import host, make
from tests.support import hushroom, hushroom_json, write

GAME = """
    from pathlib import Path
    import hushroom

    settings = {"rounds": 2, "bonus": Path("bonus.txt"), "shaky": False}

    @hushroom.simulator("players/team*/player.py:*", seats=2, settings=settings)
    def play(players, settings, seed):
        import os
        from market.engine import run

        bonus = int(settings["bonus"].read_text()) + settings["shaky"] * os.getpid()
        scores = run(players, settings["rounds"], seed)
        return {"score": [score + bonus for score in scores], "rounds": settings["rounds"]}
"""
HERE = {"HUSHROOM_GAMES": "bazaar.py"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = make(tmp_path_factory.mktemp("market"), team3="def pick(self, lots): return 1 / 0")
    write(folder / "players/team4/player.py", "import sys; sys.exit(3)")
    write(folder / "bonus.txt", "1000")
    write(folder / "bazaar.py", GAME)
    return folder


def run(folder, *arguments, **options):
    return hushroom(*arguments, cwd=folder, env=HERE, **options)


@pytest.mark.slow
def test_a_swept_competition_is_reported_replayed_and_audited(folder):
    flags = "--game bazaar --sweep rounds=1,3 --games 1 --workers 1 --skip team2 --out all.hushroom"
    assert "team4" in run(folder, "compete", "players", *flags.split()).stdout
    exported = run(folder, "export", "all.hushroom", "--games").stdout
    rows = [*csv.DictReader(io.StringIO(exported))]
    assert len(rows) == 2 * 2 * 2 and {row["team"] for row in rows} == {"team1", "team3"}
    assert {float(row["score"]) for row in rows if row["team"] == "team3"} == {1000}
    assert all(float(row["score"]) > 1000 for row in rows if row["team"] == "team1")
    assert "`pick`" in run(folder, "replay", "all.hushroom", "1").stdout
    run(folder, "report", "all.hushroom", "--out", "site")
    assert [*folder.glob("site/games/*.html")]
    audit = json.loads(run(folder, "audit", "all.hushroom", "--team", "team1", "--json").stdout)
    assert not audit["mismatches"] and audit["teams"][0]["verdict"] == "clean"


def test_the_scores_are_the_engines_own_and_a_failure_is_a_forfeit(folder, tmp_path):
    make(tmp_path, team5="def pick(self, lots): return 'none of them'")
    write(tmp_path / "bonus.txt", "0")
    seeded = GAME.replace('["rounds"], seed', '["rounds"], 1')
    write(tmp_path / "bazaar.py", seeded.replace("seats=2", "seats=[0, 0], forfeit=-5"))
    script = """
    import bazaar
    from subprocess import check_output
    import sys
    code = "from market.engine import *; print(run([Team1] * 2, 2))"
    together = eval(check_output([sys.executable, "-c", code]))
    assert list(hushroom.play("bazaar", "players/team1").games[0].scores) == together
    [game] = hushroom.play("bazaar", "players/team5").games
    assert (game.outcome, list(game.scores)) == ("forfeit", [-5, -5])
    assert "made the simulator fail with ValueError" in game.faults[0].message
    """
    host(tmp_path, script)


def test_check_passes_a_good_team(folder):
    arguments = "check", "players/team1", "--game", "bazaar", "--games", "1"
    report = hushroom_json(*arguments, cwd=folder, env=HERE)
    assert not report["findings"] and report["reproducible"]


def test_a_simulator_that_is_not_repeatable_keeps_its_report_and_loses_its_replays(folder):
    teams = "players/team1", "players/team2"
    run(folder, "play", "bazaar", *teams, "--shaky", "--out", "shaky.hushroom")
    refusal = run(folder, "replay", "shaky.hushroom", "1", status=2).stderr
    assert "plays a stored game differently" in refusal
    run(folder, "report", "shaky.hushroom", "--out", "shaky")
    assert (folder / "shaky/index.html").exists() and not [*folder.glob("shaky/games/*")]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("    import hushroom\n", "    import hushroom, market.engine\n", "inside the function"),
        ("    settings = {", "    hushroom.play('bazaar', [])\n    settings = {", "__main__"),
        ("run(players,", "run(players * 2,", "Give more `seats`"),
    ],
)
def test_an_authors_mistake_is_named(tmp_path, old, new, words):
    write(make(tmp_path) / "bonus.txt", "0")
    write(tmp_path / "bazaar.py", GAME.replace(old, new))
    teams = "players/team1", "players/team2"
    status = 1 if "seats" in words else 2
    assert words in run(tmp_path, "play", "bazaar", *teams, status=status).stderr
