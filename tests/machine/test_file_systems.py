"""Results on a file system that lacks something, or that fails."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hushroom.results import database
from tests.support import hushroom, hushroom_json, lacking, require, write

PLAY = ("play", "escape", "random", "--players", 1, "--out")


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    require("cc")
    if sys.platform != "linux":
        lacking("needs Linux's LD_PRELOAD")
    library = tmp_path_factory.mktemp("disk") / "faulty_disk.so"
    source = Path(__file__).with_name("faulty_disk.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return lambda fault: {"LD_PRELOAD": str(library), "FAULT": fault}


def test_a_competition_plays_and_resumes_where_there_can_be_no_log(disk, tmp_path):
    text = 'game = "escape"\nrooms = [3]\npair_seats = []\ngames = 2\n[teams]\na = "random"'
    file, out = write(tmp_path / "class.toml", text), tmp_path / "class.hushroom"
    share = disk("no-shared-memory")
    first = hushroom_json("compete", file, env=share)["standings"]
    with closing(sqlite3.connect(out)) as connection:  # as a run that was killed leaves it
        connection.execute("PRAGMA journal_mode = WAL")
    assert "write-ahead log" in hushroom("standings", out, env=share, status=1).stderr
    assert hushroom_json("compete", file, env=share)["standings"] == first != []
    assert {path.name for path in tmp_path.iterdir()} == {file.name, out.name}


def test_an_ordinary_disk_gets_the_log(tmp_path):
    with database.connect_to_write(tmp_path / "\udcff.hushroom") as connection:
        with connection:
            database.create(connection)
        database.allow_readers(connection)
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("full", "the disk is full."),
        ("quota", "quota exceeded"),
        ("failing", "failed (SQLITE_IOERR_WRITE)"),
        ("no-locks", "cannot lock files"),
    ],
)
def test_each_failure_is_called_by_its_name(disk, tmp_path, fault, cause):
    message = hushroom(*PLAY, tmp_path / "r.hushroom", env=disk(fault), status=1).stderr
    assert cause in message and "Traceback" not in message
    assert ("is full" in message) == (fault in ("full", "quota"))
