"""A bot that misbehaves at each step of the protocol."""

import json
import shutil

import pytest

from hushroom.results.reader import open_results
from tests.support import SAMPLES, hushroom, hushroom_json, write


def misbehaving(folder, misdeed):
    write(folder / "bad/bot.toml", f'run = "python misbehaving_bot.py {misdeed}"')
    for name in ("plain_bot.py", "misbehaving_bot.py"):
        shutil.copy(SAMPLES / name, folder / "bad")
    return folder / "bad"


def play(folder, misdeed, *flags):
    """The faults of the first game. The opponents must get a whole game, and no fault."""
    out = folder / "out.hushroom"
    arguments = ("guess-my-hand", misbehaving(folder, misdeed), "random", "--out", out)
    game = hushroom_json("play", *arguments, "--seed", 1, *flags)["games"][0]
    assert game["outcome"] == "finished" and game["scores"][1] > 30
    assert {fault["seat"] for fault in game["faults"]} <= {0, 2}
    with open_results(out) as results:
        assert results.stored_game(1).record.thinking[1].decisions == 48
        log = "".join(log.text for log in results.logs("bad"))
    return [(fault["kind"], fault["message"]) for fault in game["faults"]], log


@pytest.mark.parametrize(
    ("misdeed", "kind", "words"),
    [
        ("illegal", "illegal", "exposed '1X', but a card is"),
        ("give_up", "illegal", "gave up its move: no idea. The referee exposed"),
        ("garbage", "protocol", "not one whole msgpack value"),
        ("json", "protocol", "sent JSON"),
        ("no_id", "protocol", "without the request's `id`"),
        ("wrong_id", "protocol", "request 99 which was never sent"),
        ("hello_again", "protocol", "hello a second time"),
        ("oversized", "protocol", "the limit is 65,536"),
        ("many_frames", "protocol", "several frames"),
        ("late", "timeout", "did not reply within 0.3 s"),
    ],
)
def test_a_bad_reply_is_one_fault_and_the_bot_plays_on(tmp_path, misdeed, kind, words):
    faults, log = play(tmp_path, misdeed, "--move-time", 0.3)
    assert [kind for kind, _ in faults] == [kind]
    assert words in faults[0][1]
    assert log == f"told: {kind}\n"


@pytest.mark.parametrize(
    ("misdeed", "kind", "words"),
    [
        ("exit_at_start", "crash", "exited with status 3"),
        ("exit", "crash", "exited with status 1"),
        ("segfault", "crash", "signal SIGSEGV"),
        ("hang_up", "crash", "hung up"),
        ("flood_output", "limit", "printed more than the limit of 10 MB"),
    ],
)
def test_a_death_is_one_fault(tmp_path, misdeed, kind, words):
    faults, log = play(tmp_path, misdeed)
    assert [kind for kind, _ in faults] == [kind]
    assert words in faults[0][1]
    assert len(log) < 70_000


def test_a_flood_of_messages_ends_the_seat(tmp_path):
    faults, _ = play(tmp_path, "flood_messages")
    assert faults[-1][0] == "limit"
    assert {kind for kind, _ in faults[:-1]} <= {"protocol"}


def test_three_timeouts_in_a_row_are_a_death(tmp_path):
    faults, _ = play(tmp_path, "hang", "--move-time", 0.1)
    assert [kind for kind, _ in faults] == ["timeout"] * 3
    assert "3 times in a row" in faults[-1][1]


@pytest.mark.parametrize(
    ("misdeed", "kind", "words", "told"),
    [
        ("never_connect", "timeout", "did not say hello within 0.6 s", 0),
        ("exit_before_hello", "crash", "exited with status 4 before it said hello", 0),
        ("wrong_token", "protocol", "the wrong token", 2),
        ("wrong_version", "protocol", "version 2, but the referee speaks 1", 2),
        ("move_before_hello", "protocol", "before it said hello", 2),
        ("req_socket", "protocol", "use a DEALER", 0),
    ],
)
def test_a_failed_start_is_one_fault_a_seat(tmp_path, misdeed, kind, words, told):
    flags = ("--startup-time", 0.6) if misdeed == "never_connect" else ()
    faults, log = play(tmp_path, misdeed, *flags)
    assert [kind for kind, _ in faults] == [kind, kind]
    assert words in faults[0][1]
    assert log.count("told: protocol") == told


def test_a_dead_seat_is_restarted_for_the_next_game(tmp_path):
    played = hushroom_json(
        "play", "guess-my-hand", misbehaving(tmp_path, "exit"), "random", "--games", 2
    )
    assert [[fault["turn"] for fault in game["faults"]] for game in played["games"]] == [[2], [2]]


def test_the_twentieth_fault_abandons_a_game_of_escape(tmp_path):
    source = """
        from hushroom_sdk import EscapeBot

        class Careless(EscapeBot):
            def grab(self, turn):
                return self.rng.choice([])

            def end(self, result):
                print("ended", *result)

        Careless.run()
    """
    bot = write(tmp_path / "careless.py", source)
    arguments = ("escape", "random", "random", "random", "random", bot, "--players", 9, "--seed", 1)
    done = hushroom("play", *arguments, "--json")
    (game,) = json.loads(done.stdout)["games"]
    assert game["outcome"] == "abandoned"
    assert game["scores"] == [None] * 4 + [10_000] + [None] * 4
    assert len(game["faults"]) == 20
    assert 'careless.py", line 5, in grab' in done.stderr
    assert "careless (seat 4), deal 1, turn 1: gave up its move: IndexError" in done.stderr
    assert "(careless.py, line 5)" in game["faults"][0]["message"]
    assert "careless (seat 4) | ended abandoned 10000" in done.stderr


@pytest.mark.parametrize(
    "game", [("guess-my-hand",), ("escape", "--players", 4)], ids=lambda g: g[0]
)
def test_a_plain_bot_plays_without_fault_and_its_messages_can_be_rebuilt(tmp_path, game):
    out = tmp_path / "out.hushroom"
    bots = (SAMPLES / "plain_bot.py", "random")
    played = hushroom_json("play", *game, *bots, "--games", 3, "--seed", 5, "--out", out, "--quiet")
    assert [each["faults"] for each in played["games"]] == [[], [], []]
    with open_results(out) as results:
        logs = list(results.logs("plain_bot"))
        assert len(logs) == 2
        for log in logs:
            games = map(results.stored_game, results.game_ids())
            rebuilt = [
                sent.message for g in games for sent in results.recording(g).transcript(log.seat)
            ]
            assert rebuilt == [json.loads(line) for line in log.text.splitlines()]
