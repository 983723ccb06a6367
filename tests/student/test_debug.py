"""`debug` gives one seat its recorded messages."""

import os
import re
import subprocess
import sys

import pytest

from tests.student.bots import card_bot
from tests.support import HUSHROOM, hushroom, hushroom_json

# Its first card depends on the games before, and it gives up its guess on turn 5.
LINES = {
    "top": "games = []",
    "end": "games.append(1)",
    "expose": "turn.hand[len(games) if turn.number == 1 else 0]",
    "guess": "turn.unseen[: turn.guess_size] if turn.number != 5 else 1 / 0",
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debug")
    bot, out = card_bot(folder, **LINES), folder / "games.hushroom"
    hushroom("play", "guess-my-hand", "random", bot, "--games", 3, "--out", out, "--move-time", 20)
    return out, bot


def test_a_bot_launched_by_hand_stops_in_its_debugger_and_repeats_the_game(stored):
    out, bot = stored
    command = [*HUSHROOM, "debug", out, "--seat", "east"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as referee:
        try:
            line = next(line for line in referee.stderr if "HUSHROOM_TOKEN=" in line)
            debugger = subprocess.run(
                [sys.executable, "-m", "pdb", bot],
                input="tbreak 8\ncontinue\np self.seat, turn.guess_size\ncontinue\nquit\n",
                env=os.environ | dict(re.findall(r"(HUSHROOM_\w+)=(\S+)", line)),
                timeout=60,
                **pipes,
            )
            shown = referee.communicate(timeout=60)[0]
        finally:
            referee.kill()
    assert "('E', 12)" in debugger.stdout
    assert "Nothing changed in 24 moves, with the same 1 fault." in shown


def test_state_from_earlier_games_is_brought_back_on_request(stored):
    out, bot = stored
    alone = hushroom("debug", out, 3, bot, "--seat", 1).stdout
    assert "game 3, turn 1, expose" in alone and "1 of 24 moves changed" in alone
    assert "already played 2 games" in alone
    whole = hushroom_json("debug", out, 3, bot, "--seat", 1, "--earlier")
    assert (whole["requests"], whole["sent"], whole["changes"]) == (72, 72, [])


def test_a_mended_fault_a_new_one_and_a_death_are_all_changes(stored, tmp_path):
    guess = (
        "turn.unseen[: turn.guess_size + (turn.number == 6)] if turn.number < 7 else os._exit(3)"
    )
    edited = card_bot(tmp_path, **LINES | {"guess": guess})
    result = hushroom_json("debug", stored[0], edited, "--seat", "W")
    mended, illegal, death = result["changes"]
    assert "ZeroDivisionError" in mended["recorded_fault"] and len(mended["move"]) == 8
    assert illegal["fault"] == "guessed 8 cards, but turn 6 needs 7"
    assert (death["turn"], death["fault"], result["sent"]) == (7, "exited with status 3", 14)


def test_too_many_arguments_are_refused(stored):
    assert "one bot" in hushroom("debug", stored[0], "a", "b", "--seat", 0, status=2).stderr
