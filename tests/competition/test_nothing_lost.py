"""Kills, late teams, second writers, foreign files and full disks."""

import contextlib
import os
import random
import resource
import shutil
import sqlite3
import subprocess
import time

import pytest

from hushroom.errors import InputError
from hushroom.results.reader import open_results
from tests.competition.classes import make_class, stored_games
from tests.support import HUSHROOM, hushroom, hushroom_json, wait_until, write


def competing(folder, out, *flags):
    settings = ("--game", "guess-my-hand", "--games", 4, "--seed", "one and the same")
    return [
        str(word) for word in ("compete", folder / "in", *settings, "--out", folder / out, *flags)
    ]


def games_so_far(path):
    with contextlib.suppress(InputError), open_results(path) as results:
        return results.game_count()
    return 0


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    make_class(folder / "in", a="pass", b="self.rng.random()", c="print('thinking')")
    hushroom(*competing(folder, "r.hushroom"))
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.mark.slow
def test_a_run_that_is_killed_three_times_gives_the_games_of_an_unbroken_one(tmp_path):
    make_class(
        tmp_path / "in",
        a="pass",
        b="self.rng.random()",
        c="assert turn.number != 5 or self.seed % 9",
    )
    make_class(tmp_path / "in", d="pass")
    longer = ("--games", 12)
    hushroom(*competing(tmp_path, "unbroken.hushroom", *longer))
    out, rng = tmp_path / "broken.hushroom", random.Random(1)
    for workers in (1, 3, 2):
        before = games_so_far(out)
        command = [*HUSHROOM, *competing(tmp_path, out, *longer, "--workers", workers)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
            assert b"Commitment" in run.stderr.readline()
            if workers != 3:
                wait_until(lambda before=before: games_so_far(out) > before)
            time.sleep(rng.random() / 5)
            run.kill()
        assert games_so_far(out) < 144
    assert hushroom_json("standings", out)["complete"] is False
    hushroom(*competing(tmp_path, out, *longer, "--workers", 4))
    assert stored_games(out, superseded=True) == stored_games(tmp_path / "unbroken.hushroom")
    assert [path.name for path in tmp_path.glob("broken*")] == ["broken.hushroom"]


def test_a_late_or_resubmitted_team_plays_only_its_own_games(folder):
    out = folder / "r.hushroom"
    first = stored_games(out)
    make_class(folder / "in", ab="pass")
    hushroom(*competing(folder, out))
    second = stored_games(out)
    assert second[: len(first)] == first
    assert ["ab" in game[2] for game in second[len(first) :]] == [True] * 24

    make_class(folder / "in", b="print('mended')")
    rows = hushroom_json(*competing(folder, out))["standings"]
    everything = stored_games(out, superseded=True)
    assert everything[: len(second)] == second
    assert ["b" in game[2] for game in everything[len(second) :]] == [True] * 24
    assert [row["games"] for row in rows] == [24] * 4

    (folder / "in/ab.py").unlink()
    assert "no longer count: ab." in hushroom(*competing(folder, out)).stderr
    assert len(stored_games(out)) == 24 and stored_games(out, superseded=True) == everything


def test_other_settings_are_refused_with_what_differs(folder):
    before = (folder / "r.hushroom").read_bytes()
    changed = competing(folder, "r.hushroom", "--games", 3, "--move-time", 2, "--seed", "x")
    error = hushroom(*changed, status=2).stderr
    assert "games: it has 4, not 3" in error and "move_time: it has 1.0, not 2.0" in error
    assert "seed: it has another" in error and "one and the same" not in error
    assert (folder / "r.hushroom").read_bytes() == before


def test_a_second_writer_is_refused_while_standings_work(folder):
    make_class(folder / "in", slow="__import__('time').sleep(0.9)")
    with subprocess.Popen([*HUSHROOM, *competing(folder, "r.hushroom")], stderr=-1) as run:
        try:
            wait_until(
                lambda: len(hushroom_json("standings", folder / "r.hushroom")["standings"]) == 3
            )
            assert b"Commitment" in run.stderr.readline()
            assert "is in use" in hushroom(*competing(folder, "r.hushroom"), status=2).stderr
            assert "24 games so far" in hushroom("standings", folder / "r.hushroom").stdout
        finally:
            run.kill()


def spoil(path, how):
    if how == "newer":
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version = 99")
    elif how == "other database":
        path.unlink()
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE grades (student)")
    else:
        path.write_bytes(path.read_bytes()[:9000] if how == "cut" else b"my thesis")


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("newer", "Upgrade Hushroom"),
        ("other database", "not a Hushroom results file"),
        ("text", "not a Hushroom results file"),
        ("cut", "damaged or cut short"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(folder, how, message):
    out = folder / "r.hushroom"
    spoil(out, how)
    before = out.read_bytes()
    assert message in hushroom(*competing(folder, out), status=2).stderr
    assert message in hushroom("standings", out, status=2).stderr
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    "command",
    ["play guess-my-hand random random --out {}", "export {0} --out {0}", "appeal {0} a --out {0}"],
)
def test_no_command_writes_over_results(folder, command):
    out = folder / "r.hushroom"
    before = stored_games(out)
    hushroom(*command.format(out).split(), status=2)
    assert stored_games(out) == before


def test_a_full_disk_is_a_clear_error_and_the_run_resumes(finished, tmp_path):
    shutil.copytree(finished / "in", tmp_path / "in")
    out = tmp_path / "r.hushroom"
    done = subprocess.run(
        [*HUSHROOM, *competing(tmp_path, out)],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)),
    )
    assert done.returncode == 1
    assert "disk is full" in done.stderr and "Traceback" not in done.stderr
    assert 0 < games_so_far(out) < 24
    hushroom(*competing(tmp_path, out))
    assert stored_games(out) == stored_games(finished / "r.hushroom")


def test_a_reader_that_leaves_stops_neither_the_games_nor_the_grades(tmp_path):
    hushroom("new", tmp_path / "in/team", "--game", "escape")
    grades = write(tmp_path / "grades.csv", "old")
    flags = ["--rooms", "3", "--games", "2", "--out", tmp_path / "r", "--csv", grades]
    reader, writer = os.pipe()
    os.close(reader)
    command = [*HUSHROOM, "compete", tmp_path / "in", "--game", "escape", *flags]
    status = subprocess.run(command, stdout=writer, stderr=writer).returncode
    os.close(writer)
    assert status == 0 and ",team," in grades.read_text()
