"""What Windows relies on, as far as it runs anywhere. under_wine.py has the rest."""

import ast
import os
import socket
from contextlib import ExitStack, closing

import pytest
import zmq

from hushroom.systems import loopback
from hushroom.systems.shells import Cmd, PowerShell, Shell
from hushroom.wire import zmtp
from hushroom.wire.guarded_link import GuardedLink
from hushroom.wire.poller import Poller
from hushroom_protocol import encode, messages
from tests.support import ROOT, wait_until

TOKEN = "0123456789abcdef" * 2


def test_strangers_on_a_loopback_port_neither_take_the_seat_nor_hear_its_messages(tmp_path):
    with ExitStack() as stack:
        port, poller = loopback.Port(tmp_path), stack.enter_context(closing(Poller()))
        link = stack.enter_context(closing(GuardedLink(port, poller, lambda: None, TOKEN)))
        address = "127.0.0.1", int(port.endpoint.rpartition(":")[2])
        context = stack.enter_context(zmq.Context())

        def bot(token):
            dealer = stack.enter_context(context.socket(zmq.DEALER))
            dealer.linger = 0
            dealer.connect(port.endpoint)
            dealer.send(hello := encode(messages.hello(token, "")))
            return dealer, hello

        link.post(b"a secret")
        strangers = []
        for words in [b"", b"GET / HTTP/1.1\r\n\r\n", bytes(70_000)] * 5:
            strangers.append(stack.enter_context(socket.create_connection(address, 30)))
            strangers[-1].sendall(words)
            poller.run(1)
        impostor, _ = bot(TOKEN[::-1])
        while poller.run(0.1):
            pass
        assert not link.inbox and not link.ended

        real, hello = bot(TOKEN)
        wait_until(lambda: poller.run(0.1) and link.inbox)
        assert [*link.inbox] == [hello] and real.poll(30_000) and real.recv() == b"a secret"
        assert not impostor.poll(0)
        assert strangers[-3].makefile("rb").read() == zmtp.OPENING
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(address)


def test_a_relay_never_blocks_and_loses_no_last_words():
    reading, writing = os.pipe()
    with loopback.Relay(open(reading, "rb", buffering=0)) as relay:
        assert relay.read(10) is None
        os.write(writing, words := os.urandom(50_000))
        os.close(writing)
        relay.expect_end()
        assert b"".join(iter(lambda: relay.read(1000), b"")) == words


@pytest.mark.parametrize(
    ("shell", "path", "setting"),
    [
        (Shell(), """'./Al'"'"'s $bot'""", "A='x&y' B=2"),
        (PowerShell(), "'./Al''s $bot'", "$env:A='x&y'; $env:B='2';"),
        (Cmd(), '"./Al\'s $bot"', 'set "A=x&y" && set "B=2" &&'),
    ],
)
def test_printed_commands_suit_the_shell(shell, path, setting):
    assert (shell.quote("./Al's $bot"), shell.quote("./plain")) == (path, "./plain")
    assert shell.setting({"A": "x&y", "B": "2"}) == setting
    assert shell.join(["./Al's $bot", "-m"]) == "& " * isinstance(shell, PowerShell) + f"{path} -m"


def test_only_these_files_ask_whether_this_is_windows():
    def asks(path):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        return any(isinstance(n, ast.Constant) and n.value in ("win32", "nt") for n in nodes)

    files = (ROOT / "referee/hushroom").rglob("*.py")
    outside = {path.name for path in files if path.parent.name != "systems" and asks(path)}
    assert outside == {"workspace.py", "in_jobs.py"}
