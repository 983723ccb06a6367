"""The bridge, against a referee that the test drives message by message."""

import signal
import sys

import pytest

from tests.languages.wire import TOKEN, VECTORS, bridged, wire_to
from tests.support import wait_until, write

BOT = """
import json, os, sys, time

def send(message, **options):
    print(json.dumps(message), **{{"flush": True, **options}})

hello = {{"type": "hello", "protocol": 1, "token": os.environ["HUSHROOM_TOKEN"]}}
{greet}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act":
        move = {{"type": "move", "id": message["id"], "move": 2}}
        {answer}
"""


def stdio_bot(folder, answer="send(move)", greet="send(hello)"):
    write(folder / "bot.py", BOT.format(greet=greet, answer=answer))
    return wire_to(bridged("stdio", [sys.executable, "bot.py"]), folder)


def act(request_id, time_ms=1000):
    return VECTORS["escape-first-act"]["message"] | {"id": request_id, "time_ms": time_ms}


def timeout(request_id):
    return {"type": "fault", "id": request_id, "kind": "timeout", "message": "was late"}


def ask(wire, request_id):
    wire.send(act(request_id))
    reply = wire.receive()
    assert reply["id"] == request_id
    return reply


def test_messages_cross_unchanged_and_bye_ends_the_input(tmp_path):
    with stdio_bot(tmp_path, "print(); send(move | {'move': message})") as wire:
        assert wire.receive() == {"type": "hello", "protocol": 1, "token": TOKEN}
        request = act(2**53 - 1) | {"later": {"text": "fermé\n", "codes": [1.5, -1, True]}}
        wire.send("escape-start", request)
        assert wire.receive()["move"] == request
        wire.send("bye")
        assert wire.status() == 0
    assert wire.log() == ""


@pytest.mark.parametrize("pause", [0, 0.2])
def test_a_stray_print_forfeits_one_move_however_long_the_bot_thinks(tmp_path, pause):
    stray = f"[(print(word, flush=True), time.sleep({pause})) for word in ('hmm', 'so')]"
    with stdio_bot(tmp_path, f"if move['id'] == 1: {stray}\n        send(move)") as wire:
        wire.receive()
        reply = ask(wire, 1)
        assert reply["move"] is None
        assert "'hmm'" in reply["error"] and "standard error" in reply["error"]
        assert [ask(wire, request_id)["move"] for request_id in (2, 3)] == [2, 2]
    assert "'so'" in wire.log()


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("print(2, flush=True)", "only for JSON messages"),
        ("send({'move': 2})", "only for JSON messages"),
        ("print(move, flush=True)", "not one whole line of JSON"),
        ("print(json.dumps(move, indent=1), flush=True)", "only for JSON messages"),
        ("os.write(1, b'\\xff\\xfe\\n')", "only for JSON messages"),
        ("print('[' * 100_000, flush=True)", "only for JSON messages"),
        ("send(move | {'move': 10**30})", "cannot be sent"),
        ("send(move | {'move': 'x' * 70_000})", "the limit is 65,536"),
        ("print('x' * 2_000_000, end='', flush=True)", "only for JSON messages"),
    ],
)
def test_a_bad_line_gives_the_move_up_with_a_reason(tmp_path, answer, reason):
    with stdio_bot(tmp_path, answer) as wire:
        wire.receive()
        reply = ask(wire, 1)
        assert reply["move"] is None
        assert reason in reply["error"]
        assert ask(wire, 2)["move"] is None


def test_a_hello_that_is_never_flushed_is_explained_and_said_for_it(tmp_path):
    with stdio_bot(tmp_path, greet="send(hello, flush=False)") as wire:
        assert wire.receive()["token"] == TOKEN
        assert "flush" in wire.log()
        assert ask(wire, 1)["move"] == 2  # its own hello, which comes out now, is dropped


def test_a_move_that_is_never_flushed_is_explained_without_a_clock(tmp_path):
    with stdio_bot(tmp_path, "send(move, flush=False)") as wire:
        wire.receive()
        wire.send(act(1, time_ms=None))
        wait_until(lambda: "flush standard output" in wire.log())


def test_a_slow_bot_is_not_told_to_flush(tmp_path):
    with stdio_bot(tmp_path, "time.sleep(1.3 * (move['id'] == 1)); send(move)") as wire:
        wire.receive()
        wire.send(act(1, time_ms=None))
        assert wire.receive()["move"] == 2
        assert ask(wire, 2)["move"] == 2
    assert wire.log() == ""


def test_a_missing_newline_is_explained_at_the_timeout(tmp_path):
    answer = "send(move, end=''); print('written', file=sys.stderr)"
    with stdio_bot(tmp_path, answer) as wire:
        wire.receive()
        wire.send(act(1))
        wait_until(lambda: "written" in wire.log())
        wire.send(timeout(1))
        assert "with no newline" in ask(wire, 2)["error"]


@pytest.mark.parametrize("transport", ["stdio", "tcp"])
@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("exit 3", 3),
        ("kill -SEGV $$", -signal.SIGSEGV),
        ("kill -KILL $$", -signal.SIGKILL),
        ("exec 3<&0; cat <&3 & exit 4", 4),  # a child that keeps its output open
    ],
)
def test_the_bridge_ends_as_its_bot_does(tmp_path, transport, script, status):
    with wire_to(bridged(transport, ["sh", "-c", script]), tmp_path) as wire:
        assert wire.status() == status


def test_a_missing_program_is_named(tmp_path):
    with wire_to(bridged("stdio", ["./nothing"]), tmp_path) as wire:
        assert wire.status() == 127
    assert "cannot start ./nothing" in wire.log() and "Traceback" not in wire.log()
