"""export, replay, appeal and reveal."""

import csv
import hashlib
import io
import json
import shutil
import zipfile

import pandas
import pytest

from hushroom.errors import InputError
from hushroom.results.rows import write_rows
from hushroom.text import cell, printable
from tests.competition.classes import make_class
from tests.support import hushroom, hushroom_json

COMPETE = ("compete", "in", "--game", "guess-my-hand", "--games", 2, "--out", "r.hushroom")
RELEASED_COLUMNS = "game division deal outcome side team score faults counted current"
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


def test_every_export_tells_the_same_story(folder):
    games = exported(folder, "--games")
    ours = [int(row["score"]) for row in games if row["team"] == "ours"]
    (standing,) = [row for row in exported(folder) if row["team"] == "ours"]
    assert float(standing["mean"]) == sum(ours) / 4 and standing["faults"] == "8"
    as_json = hushroom_json("export", folder / "r.hushroom", "--games")["games"]
    assert [{key: str(value) for key, value in row.items()} for row in as_json] == games
    assert exported(folder, "--course")[0] == {
        "P1 [NS]": "ours",
        "P2 [EW]": "theirs",
        "Score P1": games[0]["score"],
        "Score P2": games[1]["score"],
        "Seed": "1",
    }


def test_the_class_gets_each_decision_as_its_seat_saw_it_and_no_secret(folder):
    texts = [hushroom("export", "r.hushroom", f, cwd=folder).stdout for f in ("--moves", "--games")]
    moves, games = (pandas.read_csv(io.StringIO(text)) for text in texts)
    totals = moves.groupby(["game", "side"]).agg({"ask": "count", "ms": "sum", "fault": "count"})
    expected = games[["decisions", "total_ms", "faults"]]
    assert totals.to_numpy() == pytest.approx(expected.to_numpy())
    assert set(games.move_time) == {1} and set(games.game_time) == {60}
    assert games.groupby("team").version.nunique().tolist() == [1, 1]
    assert games.version.nunique() == 2

    sent = hushroom_json("replay", folder / "r.hushroom", 3, "--seat", "W")["messages"]
    start, *acts = (each for each in sent if each["type"] in ("start", "act"))
    own = moves.query("game == 3 and seat == 3")
    assert [*map(json.loads, own.saw_exposed)] == [act["exposed"] for act in acts]
    assert [*zip(own.turn, own.ask, strict=True)] == [(act["turn"], act["ask"]) for act in acts]
    assert json.loads(own.saw_hand.iloc[-1]) == start["hand"]
    assert set(own.query("ask == 'expose'").move) < set(start["hand"])

    make_class(folder / "in", late="pass")
    assert "`export --moves`" in hushroom(*COMPETE, cwd=folder, status=2).stderr
    seed = hushroom_json("reveal", folder / "r.hushroom")["seed"]
    for secret in (seed, str(start["seed"]), "PRIVATE", "[red]"):
        assert secret not in "".join(texts)


def test_a_rooms_rows_have_its_settings_and_are_the_same_as_json(tmp_path):
    flags = "--players", 3, "--games", 2, "--seed", 1, "--in-process", "--out", tmp_path / "r"
    played = hushroom_json("play", "escape", "random", *flags)
    moves = hushroom_json("export", tmp_path / "r", "--moves")["moves"]
    assert len(moves) == played["decisions"]
    for earlier, row in zip(moves, moves[3:], strict=False):
        assert row["saw_held"] == (earlier["move"] if row["turn"] > 1 else None)
    table = pandas.read_csv(io.StringIO(hushroom("export", tmp_path / "r", "--moves").stdout))
    assert [*map(json.loads, table.saw_others)] == [row["saw_others"] for row in moves]
    first, _ = hushroom_json("export", tmp_path / "r", "--games")["games"]
    assert [*first][:10] == RELEASED_COLUMNS.split()
    assert (first["players"], first["mode"], first["version"]) == (3, "coordinated", "in-process")


def test_a_key_that_a_game_seldom_sends_is_never_dropped_from_a_csv():
    write_rows(iter([{"a": 1}, {"b": [2]}]), text := io.StringIO())
    assert text.getvalue() == "a,b\n1,\n,[2]\n"
    with pytest.raises(InputError, match="Add --json"):
        write_rows(iter([{"a": 1}] * 1000 + [{"b": 2}]), text)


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
