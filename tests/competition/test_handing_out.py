"""export, replay, appeal and reveal."""

import csv
import hashlib
import io
import json
import shutil
import zipfile

import pytest

from hushroom.text import cell, printable
from tests.competition.classes import make_class
from tests.support import hushroom, hushroom_json

COMPETE = ("compete", "in", "--game", "guess-my-hand", "--games", 2, "--out", "r.hushroom")
HOSTILE = "\x1b[2J[red]=1"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    faulty = f"print('mine'); assert turn.number != 4, {HOSTILE!r}"
    make_class(
        folder / "in", ours=faulty, theirs="print('PRIVATE'); assert turn.number != 6, 'PRIVATE'"
    )
    (folder / "announced.txt").write_text(hushroom(*COMPETE, cwd=folder).stderr)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def exported(folder, *flags):
    return list(
        csv.DictReader(io.StringIO(hushroom("export", "r.hushroom", *flags, cwd=folder).stdout))
    )


def test_every_export_tells_the_same_story(finished):
    games = exported(finished, "--games")
    ours = [int(row["score"]) for row in games if row["team"] == "ours"]
    (standing,) = [row for row in exported(finished) if row["team"] == "ours"]
    assert float(standing["mean"]) == sum(ours) / 4 and standing["faults"] == "8"
    as_json = hushroom_json("export", finished / "r.hushroom", "--games")["games"]
    assert [{key: str(value) for key, value in row.items()} for row in as_json] == games
    assert exported(finished, "--course")[0] == {
        "P1 [NS]": "ours",
        "P2 [EW]": "theirs",
        "Score P1": games[0]["score"],
        "Score P2": games[1]["score"],
        "Seed": "1",
    }


def test_a_replay_is_whole_or_as_one_seat_saw_it(finished):
    whole = hushroom("replay", "r.hushroom", 1, cwd=finished).stdout
    assert "East  holds" in whole and "ours (North), deal 1, turn 4: gave up its move" in whole
    assert "\x1b" not in whole and "\\x1b[2J[red]=1" in whole
    seen = hushroom("replay", "r.hushroom", 1, "--seat", "N", cwd=finished).stdout
    assert seen.count("\nact ") == 24 and seen.count("\n  move ") == 23 and "PRIVATE" not in seen
    moves = hushroom_json("replay", finished / "r.hushroom")["moves"]
    assert len(moves) == 96 and all(move["ms"] > 0 for move in moves)
    assert "from 1 to 4" in hushroom("replay", "r.hushroom", 5, cwd=finished, status=2).stderr


def test_an_appeal_holds_only_the_teams_own_and_makes_the_deals_stale(folder):
    hushroom("appeal", "r.hushroom", "ours", "--out", "pack.zip", cwd=folder)
    with zipfile.ZipFile(folder / "pack.zip") as pack:
        files = {name: pack.read(name).decode() for name in pack.namelist()}
    everything = json.dumps(files)
    assert files["faults.csv"].count("illegal") == 8 and "mine" in everything
    assert len([name for name in files if name.startswith("games/")]) == 4
    assert "PRIVATE" not in everything

    hushroom(*COMPETE, cwd=folder)
    make_class(folder / "in", ours="pass")
    assert "could know its deals: ours" in hushroom(*COMPETE, cwd=folder, status=2).stderr
    hushroom(*COMPETE, "--allow-seen-deals", cwd=folder)
    assert hushroom_json("reveal", folder / "r.hushroom")["seed"] not in everything


def test_reveal_gives_the_seed_that_was_committed_to_and_closes_the_file(folder):
    announced = (folder / "announced.txt").read_text()
    seed = hushroom_json("reveal", folder / "r.hushroom")["seed"]
    assert len(seed) == 32 and seed not in announced
    assert hashlib.sha256(seed.encode()).hexdigest() in announced
    assert "rank" in hushroom(*COMPETE, cwd=folder).stdout
    make_class(folder / "in", late="pass")
    assert "is closed" in hushroom(*COMPETE, "--allow-seen-deals", cwd=folder, status=2).stderr


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r=1"])
def test_text_never_becomes_a_formula(text):
    assert cell(text).startswith("'")
    assert cell(-1.5) == -1.5 and cell("a=b") == "a=b"


def test_text_cannot_steer_a_terminal():
    assert printable("a\x1b]0;x\x07\r\nb\rc\u202e\x9b") == "a\\x1b]0;x\\x07\nb\\rc\\u202e\\x9b"


def test_a_games_logs_can_be_read_without_handing_anything_out(finished):
    logs = hushroom_json("replay", finished / "r.hushroom", 2, "--logs", "--seat", "E")["logs"]
    assert [(log["seat"], log["text"].split("\n").count("PRIVATE")) for log in logs] == [(1, 24)]


@pytest.mark.parametrize(
    ("out", "message"), [("in/ours.py", "would be lost"), ("in/ours.py/x.csv", "another place")]
)
def test_an_export_that_cannot_or_should_not_be_written_says_so(finished, out, message):
    assert message in hushroom("export", "r.hushroom", "--out", out, cwd=finished, status=2).stderr
    assert "import" in (finished / "in/ours.py").read_text()
