"""No bot holds the class up, no pause is charged, and a file can be given more games."""

import contextlib
import json
import subprocess
import time

import psutil
import pytest

from hushroom.errors import InputError
from hushroom.match.conditions import Conditions
from hushroom.userfiles import seconds_in
from tests.competition.classes import bot_source, make_class, stored_games
from tests.support import HUSHROOM, hushroom, hushroom_json, wait_until, write


def sleeping(seconds):
    return f"__import__('time').sleep({seconds})"


def test_a_slow_but_legal_seat_is_ended_by_its_time_for_the_game(tmp_path):
    slow = write(tmp_path / "slow.py", bot_source(sleeping(0.1)))
    flags = ("--games", 2, "--game-time", 0.3, "--setup-time", 0.1)
    result = hushroom_json("play", "guess-my-hand", "random", slow, *flags)
    for game in result["games"]:  # each game has the whole time again
        assert sorted(fault["seat"] for fault in game["faults"]) == [1, 3]
        for fault in game["faults"]:
            assert "up its 0.3 s for the whole game" in fault["message"]
            assert fault["kind"] == "timeout" and 4 <= fault["turn"] < 13


def test_quick_moves_never_use_up_the_time_for_a_game(tmp_path):
    flags = ("--players", 12, "--max-turns", 400, "--game-time", 0.02, "--setup-time", 0.05)
    [game] = hushroom_json("play", "escape", "random", *flags, "--seed", 1)["games"]
    assert (game["outcome"], game["faults"]) == ("capped", [])


def test_the_default_time_for_a_game_takes_back_no_other_allowance():
    assert Conditions().game_seconds == Conditions(move_time=0.05).game_seconds == 60
    assert Conditions(move_time=10, time_bank=100).game_seconds == 700


@pytest.mark.parametrize("moment", ["launch", "move"])
@pytest.mark.slow
def test_a_pause_of_everything_is_charged_to_nobody(tmp_path, moment):
    """The bot is asleep when the pause begins, and for a while after it."""
    nap = "print('napping', flush=True); [__import__('time').sleep(0.02) for _ in range(15)]"
    source = bot_source(f"if turn.number == 1: {nap}" if moment == "move" else "pass")
    bot = write(tmp_path / "bot.py", f"{nap}\n{source}" if moment == "launch" else source)
    limits = ["--startup-time=2", "--move-time=1.5", "--setup-time=0", "--game-time=1.5"]
    command = [*HUSHROOM, "play", "escape", bot, "--players", "3", "--json", *limits]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        wait_until(lambda: b"napping" in run.stderr.readline())
        tree = [top := psutil.Process(run.pid), *top.children(recursive=True)]
        for action, pause in ((psutil.Process.suspend, 2.5), (psutil.Process.resume, 0)):
            for process in tree:
                with contextlib.suppress(psutil.NoSuchProcess):
                    action(process)
            time.sleep(pause)
        [game] = json.loads(run.communicate()[0])["games"]
    assert (game["outcome"], game["faults"]) == ("escaped", [])


@pytest.mark.slow
def test_more_games_extend_a_file_to_the_games_of_one_long_run(tmp_path):
    folder = make_class(tmp_path / "in", a="pass", b="self.rng.random()")
    command = ("compete", folder, "--game", "escape", "--rooms", 3, "--pair-seats", "", "--seed", 1)
    whole, grown = tmp_path / "whole", tmp_path / "grown"
    expected = hushroom_json(*command, "--games", 8, "--out", whole)
    hushroom(*command, "--games", 2, "--out", grown)
    first = stored_games(grown)
    assert hushroom_json(*command, "--games", 8, "--out", grown, "--dry-run")["games_to_play"] == 12
    assert hushroom_json(*command, "--games", 8, "--out", grown) == expected
    assert hushroom_json(*command, "--out", grown) == expected  # it keeps its own number
    games = stored_games(grown, superseded=True)
    assert games[:4] == first
    assert sorted(g[1:] for g in games) == sorted(g[1:] for g in stored_games(whole))
    hushroom("reveal", grown)
    assert "is closed" in hushroom(*command, "--games", 9, "--out", grown, status=2).stderr


def test_a_time_is_spent_on_whole_rounds_and_can_be_spent_again(tmp_path):
    make_class(tmp_path / "in", a="pass", b="self.rng.random()")
    file = write(tmp_path / "c.toml", 'game = "guess-my-hand"\nsubmissions = "in"\nfor = "0.01s"')
    first = hushroom_json("compete", file)
    assert first["complete"] and [row["games"] for row in first["standings"]] == [10, 10]
    second = hushroom_json("compete", file, "--for", "1h", "--games", 12)
    assert second["complete"] and [row["games"] for row in second["standings"]] == [24, 24]
    assert len(stored_games(tmp_path / "c.hushroom", superseded=True)) == 24


def test_a_time_needs_its_unit():
    written = ("30m", "1h30m", "90 Seconds", "1.5 h")
    assert [seconds_in(each, "--for") for each in written] == [1800, 5400, 90, 5400]
    for wrong in ("30", "", "-1m", "5ms", "1:30"):
        with pytest.raises(InputError, match="with its unit"):
            seconds_in(wrong, "--for")
