"""A bot that goes far past a limit loses its own games, and nobody else's."""

import sys

import pytest

from tests.fairness.entrants import entrant
from tests.support import STARTS, hushroom_json, require_sandbox

LIMITS = ("--memory-mb", 100, "--max-processes", 12, "--scratch-mb", 20, "--move-time", 5)


def play(folder, player, *flags, env=None):
    bot = entrant(folder, player)
    return hushroom_json("play", "guess-my-hand", bot, "random", "--seed", 1, *flags, env=env)[
        "games"
    ]


@pytest.mark.parametrize(
    ("player", "start", "words"),
    [
        *(("Allocator", start, "100 MB of memory") for start in STARTS),
        ("FamilyAllocator", None, "100 MB of memory"),
        *(("MemoryFiler", start, "100 MB of memory") for start in STARTS),
        *(("Forker", start, "12 processes") for start in STARTS),
        *(("Threader", start, "96 threads") for start in STARTS),
        ("Writer", None, "20 MB of files"),
    ],
)
def test_going_past_a_limit_is_a_fault_of_that_seat_alone(tmp_path, player, start, words):
    if start:
        require_sandbox()
    flags = ("--sandbox", "required" if start else "off", "--games", 2)
    games = play(tmp_path, f"hogs.{player}", *LIMITS, *flags, env=STARTS.get(start))
    for game in games:
        assert [(fault["seat"], fault["kind"]) for fault in game["faults"]] == [
            (0, "limit"),
            (2, "limit"),
        ]
        assert all(words in fault["message"] for fault in game["faults"])
        assert game["scores"][0] < 20 and game["scores"][1] > 30


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux divides shared pages")
def test_memory_that_a_seats_processes_share_is_counted_once(tmp_path, start):
    (game,) = play(tmp_path, "hogs.Sharer", "--memory-mb", 120, "--move-time", 5)
    assert game["faults"] == []


def test_tight_limits_still_suit_numpy(tmp_path, start):
    (game,) = play(tmp_path, "hogs.Calculator", "--memory-mb", 128, "--max-processes", 1)
    assert game["faults"] == []
