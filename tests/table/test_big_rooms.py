import json
import subprocess

import pytest

from hushroom.errors import InputError
from hushroom.isolation import capacity
from tests.support import HUSHROOM, hushroom


def play_with_ulimit(option, limit, players):
    arguments = [
        "play",
        "escape",
        "random",
        "--players",
        str(players),
        "--max-turns",
        "3",
        "--json",
    ]
    command = ["sh", "-c", f'ulimit {option} {limit} && exec "$@"', "sh", *HUSHROOM, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_low_soft_limit_on_open_files_is_raised():
    done = play_with_ulimit("-Sn", 48, players=24)
    assert json.loads(done.stdout)["games"][0]["faults"] == []


def test_a_low_hard_limit_is_refused_with_the_remedy():
    done = play_with_ulimit("-n", 256, players=1000)
    assert done.returncode == 2
    assert "256 open files" in done.stderr and "ulimit" in done.stderr


def test_memory_bounds_the_room_and_the_workers(monkeypatch):
    monkeypatch.setattr(capacity.cgroups, "free_memory", lambda: 2**28)
    assert capacity.workers_that_fit(10, wanted=8) == 2
    with pytest.raises(InputError, match="256 MB of free memory"):
        capacity.workers_that_fit(50, wanted=1)


def test_there_is_a_ceiling_on_players():
    assert "4000" in hushroom("play", "escape", "random", "--players", 4001, status=2).stderr
