"""Loopback TCP, for a system that has no Unix sockets, and can wait only for sockets."""

import contextlib
import io
import select
import socket
import threading
import time
from pathlib import Path
from typing import IO, Any

_LAST_WORDS_SECONDS = 2


class Port:
    """It is held from first to last, so that no other process can take it and be sent a token."""

    is_private = False

    def __init__(self, folder: Path) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._listener.setblocking(False)
        self.endpoint = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"

    def listen(self) -> socket.socket:
        return self._listener

    def stop_listening(self, listener: socket.socket) -> None:
        pass

    def close(self) -> None:
        self._listener.close()


class Poll:
    """The part of `select.poll()` that a table needs. Its timeout is in seconds."""

    def __init__(self) -> None:
        self._sockets: set[int] = set()

    def register(self, descriptor: int, _: int) -> None:
        self._sockets.add(descriptor)

    def unregister(self, descriptor: int) -> None:
        self._sockets.remove(descriptor)

    def poll(self, seconds: float) -> list[tuple[int, int]]:
        if not self._sockets:  # Windows refuses to select from none
            time.sleep(seconds)
            return []
        return [(each, 1) for each in select.select(self._sockets, [], [], seconds)[0]]


class Relay(io.RawIOBase):
    """A pipe's contents, which a thread passes on to a socket. Reading it does not block."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._socket, inlet = socket.socketpair()
        self._socket.setblocking(False)
        threading.Thread(target=_pass_on, args=(pipe, inlet), daemon=True).start()

    def fileno(self) -> int:
        return self._socket.fileno()

    def readinto(self, buffer: Any) -> int | None:
        try:
            return self._socket.recv_into(buffer)
        except (BlockingIOError, TimeoutError):
            return None

    def expect_end(self) -> None:
        """Its writers have gone. From now on, a read waits for what the thread still has."""
        self._socket.settimeout(_LAST_WORDS_SECONDS)

    def close(self) -> None:
        self._socket.close()
        super().close()


def _pass_on(pipe: IO[bytes], inlet: socket.socket) -> None:
    with pipe, inlet, contextlib.suppress(OSError):
        while data := pipe.read(65536):
            inlet.sendall(data)
