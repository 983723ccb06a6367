"""`debug` gives one seat its recorded messages."""

import os
import re
import shutil
import subprocess
import sys

import pytest

import hushroom as api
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


def test_an_appeal_is_enough_to_rerun_a_seat(stored, tmp_path):
    (out, bot), pack = stored, tmp_path / "appeal.zip"
    hushroom("appeal", shutil.copy(out, tmp_path), bot.stem, "--out", pack)
    printed = hushroom("debug", pack, bot).stdout
    assert "Nothing changed in 24 moves, with the same 1 fault" in printed
    assert "That was seat 1. For your others, add --seat with: 3." in printed
    assert "still in its zip" in hushroom("debug", tmp_path, bot, status=2).stderr
    for flags in (["--earlier"], []):
        command = (3, bot, "--seat", "west", *flags)
        assert hushroom_json("debug", pack, *command) == hushroom_json("debug", out, *command)
    assert "seats in game 1 are 1, 3" in hushroom("debug", pack, "--seat", "N", status=2).stderr
    pack.write_bytes(pack.read_bytes()[:500])
    assert "is damaged" in hushroom("debug", pack, bot, status=2).stderr


def test_printed_lines_and_a_timeout_say_where_the_bot_was(tmp_path):
    expose = "print('at', turn.number) or (turn.number == 2 and slow()) or turn.hand[0]"
    top = "def slow(): __import__('time').sleep(0.8)"
    bot = card_bot(tmp_path, top=top, expose=expose, end="print('over')")
    shown = hushroom("play", bot, "random", "--games", 2, "--move-time", 0.5).stderr
    north = re.findall(r"^deal (\d), (.*): \S+ \(North\) \| (at \d+|over)$", shown, re.MULTILINE)
    turns = [(f"turn {turn}", f"at {turn}") for turn in range(1, 13)]
    assert north == [(deal, *line) for deal in "12" for line in (*turns, ("end", "over"))]
    line = bot.read_text().splitlines().index(top) + 1
    assert "its time ran out here" in shown and f'{bot.name}", line {line}, in slow' in shown


def test_a_bot_launched_by_hand_says_that_nobody_answers(stored, tmp_path):
    variables = {"HUSHROOM_ENDPOINT": f"ipc://{tmp_path}/gone", "HUSHROOM_TOKEN": "t"}
    command, environment = [sys.executable, stored[1]], os.environ | variables
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as bot:
        line = bot.stderr.readline()
        bot.kill()
    assert f"connecting to ipc://{tmp_path}/gone" in line and "nobody answers" in line


def test_an_index_in_place_of_a_card_gets_advice(tmp_path):
    result = api.play(None, [card_bot(tmp_path, expose="0"), "random"], in_process=True)
    assert "Return the card itself, not its index" in result.games[0].faults[0].message
