"""A process that lets one seat's bot in over TCP, encrypted with CURVE.

Each connection that holds the seat's key gets a connection of its own to the seat's socket, so the
referee judges it as it would a local one. libzmq aborts when a peer exhausts it, which here costs
one seat its game and no more.

It reads a line of JSON, answers with its port and keys, and stops at the end of its input.
"""

import itertools
import json
import socket
import sys
import time
from dataclasses import dataclass
from typing import Any

import zmq
from zmq.utils import z85
from zmq.utils.monitor import recv_monitor_message

from hushroom.match.conditions import MEGABYTE
from hushroom.systems import system

_LARGEST_FRAME = MEGABYTE  # well past the protocol's limit, which the referee explains to a bot
_MOST_MEMORY = 1024 * MEGABYTE
_HANDSHAKE_MS = 5000
_LINGER_MS = 1000
_LAST_WORDS_MS = 50
_LAST_WORDS_MOST_SECONDS = 1
_RELAYED_AT_ONCE = 1000
_GONE = -1


@dataclass
class _Caller:
    identity: bytes
    """The bot may choose it, so two connections may have the same."""
    descriptor: int
    """Of its TCP connection: libzmq reports a hang-up by that alone."""
    inner: "zmq.Socket[bytes]"


class Gateway:
    def __init__(self, context: "zmq.Context[Any]", seat: str, keys: dict[str, str]) -> None:
        self._context, self._seat = context, seat
        self._admitted_key = z85.decode(keys["public"].encode())
        self._callers: dict[str, _Caller] = {}
        """By the user id that each connection gets when its key is checked."""
        self._user_ids = itertools.count()
        self._connected: set[int] = set()
        self._guard = context.socket(zmq.REP)
        self._guard.bind("inproc://zeromq.zap.01")
        self._outer = outer = context.socket(zmq.ROUTER)
        outer.curve_server, outer.curve_secretkey = True, keys["server_secret"].encode()
        outer.router_mandatory = True
        outer.router_handover = True  # or libzmq ignores, for good, a peer whose identity is taken
        outer.maxmsgsize, outer.handshake_ivl = _LARGEST_FRAME, _HANDSHAKE_MS
        # Not heartbeats, which a bot that is stopped in a debugger would miss.
        outer.tcp_keepalive, outer.tcp_keepalive_idle, outer.tcp_keepalive_intvl = 1, 10, 5
        self._monitor = outer.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._poller = zmq.Poller()
        for source in (self._guard, outer, self._monitor):
            self._poller.register(source, zmq.POLLIN)

    def bind(self, host: str, port: int) -> int:
        """Returns the port."""
        self._outer.bind(f"tcp://{socket.gethostbyname(host)}:{port or '*'}")
        return int(self._outer.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])

    def serve(self, until_readable: int) -> None:
        self._poller.register(until_readable, zmq.POLLIN)
        while until_readable not in dict(self._poller.poll()):
            self._relay()
        self._poller.unregister(until_readable)
        deadline = time.monotonic() + _LAST_WORDS_MOST_SECONDS
        while self._poller.poll(_LAST_WORDS_MS) and time.monotonic() < deadline:
            self._relay()
        self._outer.disable_monitor()
        self._outer.close(_LINGER_MS)

    def _relay(self) -> None:
        if self._guard.poll(0):
            self._check_key()
        self._follow_connections()
        self._relay_inward()  # first, to learn whose identity has been taken over
        for caller in self._callers.values():
            self._relay_outward(caller)
        if not self._outer.poll(0):  # a hang-up comes after everything that was sent before it
            for user, caller in [*self._callers.items()]:
                if caller.descriptor == _GONE:
                    del self._callers[user]
                    self._poller.unregister(caller.inner)
                    caller.inner.close(_LAST_WORDS_MS)

    def _check_key(self) -> None:
        """Answer one request of ZeroMQ's authentication protocol (RFC 27)."""
        version, request, *_, mechanism, key = self._guard.recv_multipart()
        status = b"200" if (mechanism, key) == (b"CURVE", self._admitted_key) else b"400"
        user = b"%d" % next(self._user_ids)
        self._guard.send_multipart([version, request, status, b"", user, b""])

    def _follow_connections(self) -> None:
        while self._monitor.poll(0):
            event = recv_monitor_message(self._monitor)
            descriptor = int(event["value"])
            if event["event"] == zmq.EVENT_ACCEPTED:
                self._connected.add(descriptor)
                continue
            self._connected.discard(descriptor)
            for caller in self._callers.values():
                if caller.descriptor == descriptor:
                    caller.descriptor = _GONE

    def _relay_inward(self) -> None:
        for _ in range(_RELAYED_AT_ONCE):
            if not self._outer.poll(0):
                return
            sender, *frames = self._outer.recv_multipart(copy=False)
            user = str(frames[0].get("User-Id"))
            caller = self._callers.get(user) or self._connect(user, sender.bytes, frames[0])
            # A full queue means that the referee has stopped reading a flood.
            if caller.inner.poll(0, zmq.POLLOUT):
                caller.inner.send_multipart(frames)

    def _relay_outward(self, caller: _Caller) -> None:
        while caller.descriptor != _GONE and caller.inner.poll(0):
            try:
                self._outer.send_multipart([caller.identity, caller.inner.recv()], zmq.NOBLOCK)
            except zmq.ZMQError:  # it has gone, or has long stopped reading
                caller.descriptor = _GONE

    def _connect(self, user: str, identity: bytes, first: zmq.Frame) -> _Caller:
        self._follow_connections()  # or an earlier holder of its descriptor could hang it up
        for caller in self._callers.values():
            if caller.identity == identity:
                caller.descriptor = _GONE
        descriptor: Any = first.get(zmq.SRCFD)
        inner = self._context.socket(zmq.DEALER)
        inner.connect(self._seat)
        self._poller.register(inner, zmq.POLLIN)
        is_there = descriptor in self._connected
        self._callers[user] = _Caller(identity, descriptor if is_there else _GONE, inner)
        return self._callers[user]


def _new_keys() -> dict[str, str]:
    names = ("server", "server_secret", "public", "secret")
    keys = (*zmq.curve_keypair(), *zmq.curve_keypair())
    return {name: key.decode() for name, key in zip(names, keys, strict=True)}


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    system.limit_self(_MOST_MEMORY)  # libzmq buffers a message of many frames without bound
    context: zmq.Context[Any] = zmq.Context()
    try:
        keys = settings["keys"] or _new_keys()
        gateway = Gateway(context, settings["seat"], keys)
        port = gateway.bind(settings["host"], settings["port"])
    except (OSError, UnicodeError, zmq.ZMQError) as error:
        print(json.dumps({"error": str(error)}), flush=True)
    else:
        print(json.dumps({"keys": keys, "port": port}), flush=True)
        with system.pollable(open(0, "rb", buffering=0, closefd=False)) as orders:
            gateway.serve(until_readable=orders.fileno())
    context.destroy(linger=0)


if __name__ == "__main__":
    main()
