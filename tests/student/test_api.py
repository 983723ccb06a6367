"""The Python API, and play in one process."""

import json
import random
import subprocess
import sys

import pytest

import hushroom
from hushroom_bots.guess_my_hand.random import RandomPlayer
from hushroom_sdk import EscapeBot
from tests.competition.classes import bot_source
from tests.support import hushroom as command
from tests.support import hushroom_json, write

DRAWS_FROM_GLOBALS = """
    import random
    import numpy as np
    from hushroom_sdk import EscapeBot
    from helper import SHIFT

    class Dicer(EscapeBot):
        def grab(self, turn):
            draw = random.randrange(99) + SHIFT
            if turn.number % 3:  # numpy makes normal numbers in pairs, and keeps the second
                draw += int(99 * np.random.normal())
            return turn.legal[draw % len(turn.legal)]

    if __name__ == "__main__":
        Dicer.run()
"""
ODD_MOVES = r"""
    import numpy as np
    from hushroom_sdk import GuessMyHandBot

    ODD = [0, True, 1.5, 2**63, 2**64, -(2**63) - 1, "", "é", "\ud800", np.str_("2C"), b"2C"]
    ODD += [[], {"2C"}, ("2C",), {1: 2}, "2C" * 60, ["2C", 3]]

    class Odd(GuessMyHandBot):
        mine = []

        def expose(self, turn):
            return self.rng.choice([turn.hand[0], np.str_(turn.hand[0]), *ODD])

        def guess(self, turn):
            return turn.unseen[: turn.guess_size - 1] + [self.rng.choice(turn.unseen + ODD)]

        def act(self, request):
            move = super().act(request)
            if request["ask"] == "guess":  # the next seat then spoils the list that this one gave
                self.mine.clear()
                Odd.mine = move
            return move

    Odd.run()
"""


def moves_in(file, games):
    replays = (hushroom_json("replay", file, number) for number in range(1, games + 1))
    return [[(each["seat"], each["move"]) for each in replay["moves"]] for replay in replays]


@pytest.mark.parametrize(
    ("game", "bots", "flags"),
    [("guess-my-hand", ["example", "random"], {}), ("escape", ["champion"], {"players": 6})],
)
def test_one_process_plays_the_games_of_real_processes(game, bots, flags):
    real, here = (
        hushroom.play(game, bots, games=15, seed=7, in_process=each, **flags)
        for each in (False, True)
    )
    assert here.games == real.games and here.decisions == real.decisions
    assert (here.isolation, here.clock) == ("none", "none")


def test_odd_moves_get_the_same_rulings_in_one_process(tmp_path):
    bot = write(tmp_path / "odd.py", ODD_MOVES)
    real, here = (
        hushroom.play("guess-my-hand", [bot, bot], games=8, seed=1, in_process=each, quiet=True)
        for each in (False, True)
    )
    assert here.games == real.games
    rulings = {fault.message for game in here.games for fault in game.faults}
    assert len(rulings) > 20 and any("must fit in 64 bits" in each for each in rulings)


def test_each_seat_has_the_global_generators_and_its_helpers_to_itself(tmp_path):
    bots = []
    for shift in (1, 2):
        write(tmp_path / f"team{shift}/helper.py", f"SHIFT = {shift}")
        bots.append(write(tmp_path / f"team{shift}/bot.py", DRAWS_FROM_GLOBALS).parent)
    before = random.getstate()
    for name, here in (("real", False), ("here", True)):
        flags = {"players": 4, "games": 2, "seed": "s", "in_process": here}
        hushroom.play("escape", bots, out=tmp_path / name, **flags)
    assert random.getstate() == before
    assert moves_in(tmp_path / "here", 2) == moves_in(tmp_path / "real", 2)


def test_the_command_shows_a_bots_error_without_the_referees_stack(tmp_path):
    bot = write(tmp_path / "bot.py", bot_source("open('absent')"))
    said = command("play", "escape", bot, "--players", 3, "--in-process", status=1).stderr
    assert 'bot.py", line' in said and "FileNotFoundError" in said and "typer" not in said


def test_a_bot_gets_copies_and_its_exception_reaches_the_caller():
    class Vandal(RandomPlayer):
        def _read_start(self, setup):
            super()._read_start(json.loads(json.dumps(setup)))
            setup["hand"].clear()

    class Broken(EscapeBot):
        def grab(self, turn):
            return 1 / 0

    vandal, tidy = (
        hushroom.play("guess-my-hand", [bot, "random"], seed=1, in_process=True)
        for bot in (Vandal, RandomPlayer)
    )
    assert vandal.games == tidy.games and vandal.teams == ["Vandal", "random"]
    with pytest.raises(ZeroDivisionError):
        hushroom.play("escape", Broken, players=3, in_process=True)


@pytest.mark.parametrize(
    ("bots", "flags", "message"),
    [
        ([RandomPlayer, "random"], {}, "Add in_process=True"),
        ([RandomPlayer(), "random"], {"in_process": True}, "is not a bot"),
        ([dict, "random"], {"in_process": True}, "is not a bot"),
        (["external", "random"], {"in_process": True}, "cannot play in this process"),
        (["exampel", "random"], {"in_process": True}, "Did you mean `example`"),
        (["random", "random"], {"gmes": 3}, "Did you mean `games`"),
        (["random", "random"], {"players": 3}, "for another game"),
        (["random", "random"], {"in_process": True, "sandbox": "required"}, "has no sandbox"),
    ],
)
def test_a_mistake_is_named(bots, flags, message):
    with pytest.raises(hushroom.InputError, match=message):
        hushroom.play("guess-my-hand", bots, **flags)


def test_a_result_is_the_commands_json_and_shows_as_a_table(tmp_path):
    for team in ("<b>&amp;", "plain"):
        command("new", tmp_path / "in" / team, "--game", "escape")
    out = tmp_path / "r.hushroom"
    competed = hushroom.compete(tmp_path / "in", game="escape", out=out, rooms=(2, 3), games=2)
    assert competed.to_dict() == hushroom_json("standings", out)
    assert hushroom.open_results(out).standings == competed.standings
    assert len([*competed.games()]) == 2 * (4 + 2)
    assert "&lt;b&gt;&amp;amp;</td>" in competed._repr_html_()
    assert "95% interval" in repr(competed)
    with pytest.raises(hushroom.InputError, match="in-process is not a setting"):
        hushroom.compete(tmp_path / "in", game="escape", out=out, in_process=True)

    flags = ("--game", "escape", "--players", 3, "--seed", 1, "--games", 25, "--with", "sticky")
    compared = hushroom.compare(
        "example", "random", game="escape", with_="sticky", players=3, seed=1, games=25
    )
    assert compared.to_dict() == hushroom_json("compare", "example", "random", *flags)
    played = hushroom.play("escape", "random", players=3, seed=1).to_dict()
    printed = hushroom_json("play", "escape", "random", "--players", 3, "--seed", 1)
    assert played | {"play_seconds": 0} == printed | {"play_seconds": 0}


def test_the_flag_keeps_what_bots_print_out_of_the_json(tmp_path):
    text = DRAWS_FROM_GLOBALS.replace("from helper import SHIFT", "SHIFT = 0; print('loaded')")
    arguments = "play", "escape", write(tmp_path / "bot.py", text), "--players", 3
    done = command(*arguments, "--in-process", "--json")
    assert json.loads(done.stdout)["isolation"] == "none"
    assert "loaded" in done.stderr and "nothing is isolated" in done.stderr


def test_it_works_without_a_guard_from_a_thread_or_an_event_loop_and_touches_nothing(tmp_path):
    script = write(
        tmp_path / "script.py",
        """
        import asyncio, signal, subprocess, sys
        from concurrent.futures import ThreadPoolExecutor
        import hushroom

        assert "numpy" not in sys.modules
        print("once")
        numbers = signal.SIGINT, signal.SIGTERM, signal.SIGCHLD
        handlers = [*map(signal.getsignal, numbers)]
        running = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
        ended = subprocess.Popen(["sh", "-c", "exit 7"])

        def games():
            return hushroom.play("escape", "random", players=3, seed=1).games

        async def as_in_a_notebook():
            return games()

        assert games() == ThreadPoolExecutor().submit(games).result()
        assert games() == asyncio.run(as_in_a_notebook())
        assert handlers == [*map(signal.getsignal, numbers)]
        assert running.poll() is None and ended.wait() == 7
        """,
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "once\n"), done.stderr


def test_a_notebook_gets_no_cursor_moves_and_a_plain_text(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as Jupyter's kernel does
    monkeypatch.setenv("TERM", "xterm-color")
    result = hushroom.play("escape", "random", players=1)
    assert "random" in repr(result)
    assert "\x1b" not in repr(result) + capsys.readouterr().err
