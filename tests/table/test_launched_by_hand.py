import json
import os
import re
import subprocess
import sys

import msgpack
import pytest
import zmq

from tests.support import HUSHROOM, SAMPLES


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


def next_variables(process):
    for line in process.stderr:
        if variables := dict(re.findall(r"(HUSHROOM_\w+)=(\S+)", line)):
            return variables
    raise AssertionError("the referee printed no endpoint")


def launch(variables):
    command = [sys.executable, SAMPLES / "plain_bot.py"]
    return subprocess.Popen(command, env=os.environ | variables, stdout=-1, text=True)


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


def test_a_wrong_token_or_version_is_refused_with_the_reason_and_may_try_again(referee):
    process = referee("escape", "external", "--players", 1)
    variables = next_variables(process)
    hello = {"type": "hello", "protocol": 1, "token": variables["HUSHROOM_TOKEN"]}
    for change, reason in [({"token": "x"}, "wrong token"), ({"protocol": 7}, "version 7")]:
        with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
            socket.rcvtimeo, socket.linger = 60_000, 0
            socket.connect(variables["HUSHROOM_ENDPOINT"])
            socket.send(msgpack.packb(hello | change))
            assert reason in msgpack.unpackb(socket.recv())["message"]
            assert msgpack.unpackb(socket.recv()) == {"type": "bye"}
    launch(variables).communicate(timeout=60)
    assert json.loads(process.stdout.read())["games"][0] == {
        "outcome": "escaped",
        "scores": [1],
        "faults": [],
    }
