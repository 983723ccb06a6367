"""`external` seats, which must behave alike on a local socket and over encrypted TCP."""

import json
import os
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack

import msgpack
import psutil
import pytest
import zmq
from zmq.utils.monitor import recv_monitor_message

from hushroom.errors import InputError
from hushroom.wire.door import Address
from tests.support import HUSHROOM, SAMPLES, hushroom, is_alive, wait_until

both_ways = pytest.mark.parametrize("listen", [(), ("--listen", ":")], ids=["ipc", "tcp"])
ALONE = ("escape", "external", "--players", 1)
ESCAPED = {"outcome": "escaped", "scores": [1], "faults": []}


@pytest.fixture
def referee():
    started = []

    def start(*arguments):
        command = [*HUSHROOM, "play", *map(str, arguments), "--json"]
        started.append(subprocess.Popen(command, stdout=-1, stderr=-1, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def connect():
    with zmq.Context() as context, ExitStack() as sockets:

        def dealer(variables, identity=None, **hello):
            peer = sockets.enter_context(context.socket(zmq.DEALER))
            peer.rcvtimeo, peer.linger = 60_000, 0
            if identity:
                peer.identity = identity
            if "HUSHROOM_CURVE_SERVER_KEY" in variables:
                for name in ("server", "public", "secret"):
                    key = variables[f"HUSHROOM_CURVE_{name.upper()}_KEY"]
                    setattr(peer, f"curve_{name}key", key.encode())
            peer.__dict__["news"] = sockets.enter_context(peer.get_monitor_socket())
            peer.connect(variables["HUSHROOM_ENDPOINT"])
            token = variables["HUSHROOM_TOKEN"]
            peer.send(msgpack.packb({"type": "hello", "protocol": 1, "token": token} | hello))
            return peer

        yield dealer


def next_variables(process):
    for line in process.stderr:
        if "HUSHROOM_ENDPOINT=" in line:
            return dict(word.split("=", 1) for word in shlex.split(line))
    raise AssertionError("the referee printed no endpoint")


def launch(variables, *arguments):
    command = [sys.executable, *(arguments or [SAMPLES / "plain_bot.py"])]
    return subprocess.Popen(command, env=os.environ | variables, stdout=-1, text=True)


def receive(peer, kind):
    while (message := msgpack.unpackb(peer.recv()))["type"] != kind:
        pass
    return message


def grab(peer):
    peer.send(msgpack.packb({"type": "move", "id": receive(peer, "act")["id"], "move": 1}))


def games_of(process):
    return json.loads(process.stdout.read())["games"]


@pytest.mark.parametrize(
    ("arguments", "seats", "move_time_ms"),
    [
        (("guess-my-hand", "external", "random"), 2, None),
        (("escape", "random", "external", "--players", 3, "--move-time", 30), 1, 30_000),
    ],
)
def test_a_plain_bot_plays_with_no_clock_unless_asked(referee, arguments, seats, move_time_ms):
    process = referee(*arguments, "--games", 2)
    bots = [launch(next_variables(process)) for _ in range(seats)]
    for bot in bots:
        heard = [json.loads(line) for line in bot.communicate(timeout=60)[0].splitlines()]
        assert [m["move_time_ms"] for m in heard if m["type"] == "start"] == [move_time_ms] * 2
        assert bot.returncode == 0
    played = json.loads(process.stdout.read())
    assert [game["faults"] for game in played["games"]] == [[], []]
    assert played["isolation"] == "process"


@both_ways
def test_a_refused_bot_is_told_why_and_a_lost_one_may_return(referee, connect, listen):
    process = referee(*ALONE, "--games", 4, *listen)
    variables = next_variables(process)
    for change, reason in [({"token": "x"}, "wrong token"), ({"protocol": 7}, "version 7")]:
        refused = connect(variables, **change)  # it stays, and so reconnects
        assert reason in msgpack.unpackb(refused.recv())["message"]
        assert msgpack.unpackb(refused.recv()) == {"type": "bye"}

    with connect(variables) as quitter:
        receive(quitter, "act")
    assert next_variables(process) == variables
    peer = connect(variables)
    for frames, reason in [([bytes(70_000)], "70,000 bytes"), ([b"", b"x"], "several frames")]:
        receive(peer, "act")
        peer.send_multipart(frames)
        assert reason in receive(peer, "fault")["message"]
    grab(peer)
    receive(peer, "bye")
    games = games_of(process)
    assert [fault["kind"] for game in games for fault in game["faults"]] == [
        "crash",
        "protocol",
        "protocol",
    ]
    assert "hung up" in games[0]["faults"][0]["message"] and games[3] == ESCAPED


@both_ways
def test_a_relaunched_bot_may_reuse_its_identity(referee, connect, listen):
    process = referee(*ALONE, "--games", 3, *listen)
    variables = next_variables(process)
    refused = connect(variables, b"mine", token="x")  # it stays connected throughout
    receive(refused, "bye")
    with connect(variables, b"mine") as old:
        receive(old, "act")
        new = connect(variables, b"mine")
        while listen and recv_monitor_message(new.news)["event"] != zmq.EVENT_HANDSHAKE_SUCCEEDED:
            pass
    assert msgpack.unpackb(new.recv())["type"] == "start"
    grab(new)
    grab(new)
    first, *later = games_of(process)
    assert [fault["kind"] for fault in first["faults"]] == ["crash"] and later == [ESCAPED] * 2


def test_only_its_own_key_opens_a_seat_and_strangers_disturb_nobody(referee, connect):
    process = referee("escape", "external", "--players", 2, "--listen", ":")
    first, second = next_variables(process), next_variables(process)
    host, port = first["HUSHROOM_ENDPOINT"].removeprefix("tcp://").split(":")
    family = psutil.Process(process.pid).children(recursive=True)
    listening = [c.laddr.ip for each in family for c in each.net_connections("tcp")]
    assert listening == [host, host] == ["127.0.0.1"] * 2

    def come_and_go():
        others_keys = {k: v for k, v in second.items() if "PUBLIC" in k or "SECRET" in k}
        no_keys = {k: v for k, v in first.items() if "CURVE" not in k}
        for variables in (first | others_keys, no_keys):  # each with the right token
            with connect(variables) as stranger:
                while recv_monitor_message(stranger.news)["event"] != zmq.EVENT_DISCONNECTED:
                    pass
                assert not stranger.poll(0)
        with socket.create_connection((host, port)) as stranger:
            stranger.sendall(b"GET / HTTP/1.0\r\n\r\n")

    come_and_go()
    with socket.create_connection((host, port)):  # one that stays, and says nothing
        peer = connect(first)
        bot = launch(second, "-m", "hushroom_bots.escape.random")
        receive(peer, "start")
        come_and_go()
        grab(peer)
        receive(peer, "bye")
        played = json.loads(process.stdout.read())
    assert bot.communicate(timeout=60) and bot.returncode == 0
    assert played["games"][0]["faults"] == [] and played["isolation"] == "process"
    wait_until(lambda: not any(map(is_alive, family)))


def test_a_gateway_that_dies_costs_one_game(referee, connect):
    process = referee(*ALONE, "--games", 2, "--listen", "127.0.0.1")
    variables = next_variables(process)
    receive(connect(variables), "act")
    family = psutil.Process(process.pid).children(recursive=True)
    next(each for each in family if "hushroom.wire.gateway" in each.cmdline()).kill()
    assert next_variables(process) == variables
    grab(connect(variables))
    assert [game["outcome"] for game in games_of(process)] == ["abandoned", "escaped"]


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = hushroom("play", *ALONE, "--listen", f":{port}", status=2).stderr
    assert f"Cannot listen on 127.0.0.1:{port}" in refusal


def test_an_address_is_loopback_unless_it_names_a_host():
    for text in (":5555", "5555", "127.0.0.1:5555"):
        assert Address.parse(text).endpoint() == "tcp://127.0.0.1:5555"
    assert Address.parse("") == Address.parse("0") == ("127.0.0.1", 0)
    for text in (":65536", ":-1", "a b", "tcp://host:1", "*:5555", "::1"):
        with pytest.raises(InputError, match="HOST:PORT"):
            Address.parse(text)
