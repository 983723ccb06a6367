"""A seat's socket, with ZeroMQ's framing done here. libzmq's thread would double a call's cost."""

import os
import socket
from collections.abc import Iterator

import msgpack

from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE, Message, messages

_LONG, _COMMAND = 2, 4
_GREETING = (b"\xff" + bytes(8) + b"\x7f\x03\x00NULL").ljust(64, b"\0")
_READY = b"\x05READY\x0bSocket-Type\0\0\0\x06DEALER"


class Wire:
    def __init__(self, name: str) -> None:
        self._socket, self._pack = socket.socket(socket.AF_UNIX), msgpack.Packer().pack
        self._socket.settimeout(None)  # whatever default the team has set
        self._socket.connect(os.environ[ENDPOINT_VARIABLE].removeprefix("ipc://"))
        self._socket.sendall(_GREETING + bytes((_COMMAND, len(_READY))) + _READY)
        self.send(messages.hello(os.environ[TOKEN_VARIABLE], name))

    def send(self, message: Message) -> None:
        body = self._pack(message)
        head = b"\0%c" % len(body) if len(body) < 256 else b"\2" + len(body).to_bytes(8)
        self._socket.sendall(head + body)

    def __iter__(self) -> Iterator[Message]:
        with open(self._socket.fileno(), "rb", closefd=False) as stream:
            read = stream.read
            read(len(_GREETING))
            while head := read(2):
                body = read(int.from_bytes(head[1:] + read(7)) if head[0] & _LONG else head[1])
                if not head[0] & _COMMAND:
                    yield msgpack.unpackb(body)
