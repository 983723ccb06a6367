"""`watch`, through its socket."""

import base64
import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
import websocket

from hushroom.commands.watch.offer import Offer
from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.report.replays import replay_data
from hushroom.results.reader import open_results
from tests.live.watching import Socket, fetch, watching
from tests.support import HUSHROOM, hushroom, hushroom_json, is_alive, wait_until, write

BOT = """
    from hushroom_sdk import EscapeBot

    class Bot(EscapeBot):
        def grab(self, turn):
            print("on turn", turn.number)
            return 1 if turn.number < 3 else self.rng.choice(turn.legal)

    {before}
    Bot.run()
"""
SPINNING = (
    "import hashlib, threading; threading.Thread(daemon=True, "
    "target=hashlib.pbkdf2_hmac, args=('sha256', b'', b'', 2**31 - 1)).start()"
)
ROOM = ["--players", 5, "--max-turns", 6, "--move-time", 60, "--seed", "s"]


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    for name in ("ada.py", "bo/bot.py", "random.py"):
        write(folder / "class" / name, BOT.format(before=""))
    write(folder / "class/unbuilt/bot.toml", 'run = "no-such-program"')
    with watching("escape", "class", *ROOM, "--out", "kept.hushroom", cwd=folder) as command:
        yield folder, command


def unpacked(text):
    return json.loads(gzip.decompress(base64.b64decode(text)))


def test_chosen_teams_are_stepped_kept_and_shown_as_their_replay_would_be(classroom):
    folder, command = classroom
    socket = Socket(command.address)
    form = socket.next("form")
    assert form["waiting"] and form["bots"][:4] == ["ada", "bo", "random-2", "unbuilt"]
    sides = [["ada", False], ["bo", False]]
    for order, problem in [
        ({"sides": [["unbuilt", False]]}, "unbuilt cannot play. It needs no-such-program"),
        ({"sides": [["class/ada.py", False]]}, "is not on offer"),
        ({"settings": {"players": "many"}}, "--players is 'many'"),
        ({"sides": [["human", False]], "settings": {"players": "51"}}, "`human+BOT`"),
        ({"sides": [["ada", True]], "same": True}, "always gets a new deal"),
    ]:
        socket.send("deal", **order)
        assert problem in socket.next("problem")["text"]
    socket.send("deal", sides=7)

    socket.send("deal", sides=sides)
    socket.next("position")
    socket.send("play", game=1, position=2)
    socket.next("position"), socket.next("position")
    late = Socket(command.address)
    late.next("game")
    assert late.updates[1:] == socket.updates[-len(late.updates) + 1 :]
    assert [each["nextTurn"] for each in late.of_kind("position")] == [1, 2, 3]
    socket.send("play", game=1, position=99)
    socket.ending()
    printed = {
        (each["step"], line)
        for each in socket.of_kind("output")
        for line in each["text"].split("\n")
    }
    assert {(0, "on turn 1"), (1, "on turn 2")} <= printed
    first, *steps = positions = socket.of_kind("position")

    socket.send("deal", settings={"players": "3", "move_time": "5"}, same=True)
    assert socket.next("game")["deal"] == 1
    socket.send("play", game=2, position=99)
    socket.ending()
    socket.send("deal")
    dealt = socket.next("game")
    assert (dealt["deal"], dealt["sides"]) == (2, [0, 1, 0])

    with open_results(folder / "kept.hushroom") as results:
        game = results.stored_game(1)
        replay = replay_data(results, game, results.game.presentation(), 99)
        assert len(results.divisions()) == results.game_count() == 2
    opening, frames, faults = unpacked(replay["truth"])
    assert first["played"] == {"opening": opening}
    assert [step["played"]["frame"] for step in steps] == frames
    assert [fault for step in steps for fault in step["played"]["faults"]] == faults != []
    for seat, packed in enumerate(replay["seats"]):
        rows = [row[1:] for each in positions for row in each["rows"] if row[0] == seat]
        assert rows == unpacked(packed)
    bots = folder / "class/ada.py", folder / "class/bo"
    [played] = hushroom_json("play", "escape", *bots, *ROOM)["games"]
    assert (played["scores"], len(played["faults"])) == (game.record.scores, len(faults))


def test_only_its_own_page_at_its_own_address_is_let_in(classroom):
    command = classroom[1]
    sockets = psutil.Process(command.process.pid).net_connections()
    [(host, port)] = {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}
    root = f"http://127.0.0.1:{port}/"
    assert command.address.startswith(root) and host == "127.0.0.1"
    wrong = root + command.address.split("/")[-2].swapcase() + "/"
    assert fetch(command.address)[0] == fetch(command.address, Host=f"localhost:{port}")[0] == 200
    for address in (root, wrong, f"{root}socket", f"{command.address}../x"):
        assert fetch(address)[0] == 403
    assert fetch(command.address, Host=f"rebound.invalid:{port}")[0] == 403
    assert fetch(command.address, Origin="http://other.invalid")[0] == 403
    for address, options in [
        (wrong, {}),
        (command.address, {"origin": "http://other.invalid"}),
        (command.address, {"origin": "null"}),
        (command.address, {"origin": "http://127.0.0.1"}),
        (command.address, {"origin": "http://rebound.invalid", "host": "rebound.invalid"}),
    ]:
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            Socket(address, **options)


def stopped_bots(command):
    with suppress(psutil.NoSuchProcess):  # some come and go while bots start
        return [each for each in command.descendants() if each.status() == psutil.STATUS_STOPPED]
    return []


@pytest.mark.parametrize(
    ("words", "sandbox", "ending"),
    [
        (["spinner.py"], "auto", signal.SIGINT),
        (["escape", "human+spinner.py"], "off", signal.SIGKILL),
    ],
)
@pytest.mark.slow
def test_a_pause_is_charged_to_no_bot_and_nothing_is_left(tmp_path, words, sandbox, ending):
    write(tmp_path / "spinner.py", BOT.format(before=SPINNING))
    flags = ["--players", 3, "--move-time", 60, "--out-of-turn-time", 0.4, "--sandbox", sandbox]
    (temporary := tmp_path / "t").mkdir()
    place = {"cwd": tmp_path, "env": {"TMPDIR": str(temporary)}}
    with watching(*words, *flags, "--max-turns", 2, "--seed", "s", **place) as command:
        socket = Socket(command.address)
        socket.next("position", "message")
        wait_until(lambda: len(stopped_bots(command)) >= 2)
        time.sleep(1)
        socket.send("play", game=1, position=2)
        for number in (1, 2):
            socket.send("move", game=1, id=number, move=number)
            if command.links:
                socket.next("moved"), socket.next("message")
        socket.ending()
        faults = [f for each in socket.of_kind("position")[1:] for f in each["played"]["faults"]]
        assert len(socket.of_kind("position")) == 3
        assert {fault["kind"] for fault in faults} <= {"illegal"}

        socket.send("deal")
        socket.next("game")
        wait_until(lambda: len(stopped_bots(command)) >= 2)
        family = command.descendants()
        os.kill(command.process.pid, ending)
        assert command.process.wait(60) == (0 if ending == signal.SIGINT else -ending)
        wait_until(lambda: not any(map(is_alive, family)))
        assert list(temporary.iterdir()) == []


def test_a_class_is_told_from_one_bots_folder(tmp_path):
    bot, helper = BOT.format(before=""), "SIZE = 3"
    folders = {
        "scripts": ({"a.py": bot, "b.py": bot}, ["a", "b"]),
        "mixed": ({"a/bot.toml": 'run = "python x.py"', "b.py": bot, "c.py": "("}, ["a", "b", "c"]),
        "nested": ({"a/bot.py": bot, "b/bot.py": bot, "README.md": ""}, ["a", "b"]),
        "helped": ({"mine.py": bot, "helper.py": helper, "lib/more.py": helper}, ["helped"]),
        "packed": ({"mine.py": bot, "weights.zip": ""}, ["packed"]),
        "moodle": (
            {
                "Ann_1_assignsubmission_file/a.py": bot,
                "Bob_2_assignsubmission_file/b.py": helper,
            },
            ["Ann", "Bob"],
        ),
        "drafts": ({"bot.py": bot, "older.py": bot}, ["drafts"]),
    }
    with open_workspace("off") as workspace:
        for name, (files, teams) in folders.items():
            for file, text in files.items():
                write(tmp_path / name / file, text)
            offer = Offer(find_game("escape"), workspace, [str(tmp_path / name)])
            assert (offer.names[: len(teams)], offer.has_class) == (teams, len(teams) > 1), name
        archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "nested")
        assert Offer(find_game("escape"), workspace, [archive]).names[:2] == ["a", "b"]


def test_it_opens_the_first_link_and_prints_one_for_each_person(tmp_path):
    browser = write(tmp_path / "browser", f'#!/bin/sh\necho "$1" > {tmp_path}/opened')
    browser.chmod(0o755)
    command = [*HUSHROOM, "watch", "escape", "human", "--players", "2"]
    environment = os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            host, first, second = (
                re.search(r"http\S+", process.stdout.readline())[0] for _ in range(3)
            )
            opened = tmp_path / "opened"
            assert wait_until(lambda: opened.exists() and opened.read_text()) == f"{host}\n"
            assert host == first != second
            guest = Socket(second)
            guest.send("deal", sides=[["random", False]])  # only the host may
            assert guest.next("game")["person"] == 1
            for socket in (guest, Socket(first)):
                while socket.next("message")["message"]["type"] != "act":
                    pass
                socket.send("move", game=1, id=1, move=1)
            guest.ending()
            assert {each["number"] for each in guest.of_kind("game")} == {1}
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["play", "guess-my-hand", "human", "random"], "hushroom watch"),
        (["watch", "guess-my-hand", "human", "randon"], "Did you mean `random`?"),
        (["watch", "guess-my-hand", "human", "random", "--in-process"], "Leave out --in-process"),
    ],
)
def test_a_mistake_is_refused_in_the_terminal(arguments, advice):
    assert advice in hushroom(*arguments, status=2).stderr
