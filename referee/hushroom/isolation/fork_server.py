"""The referee's end of a fork server, and of each seat that it forks."""

import contextlib
import marshal
import os
import signal
import socket
import struct
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hushroom.isolation.launch import Child, open_folders_in, spawn
from hushroom.isolation.sandbox import used_by_file_system
from hushroom.systems import system

_CREDENTIALS = struct.Struct("iII")
_PATIENCE_SECONDS = 60


class ServerLost(Exception):
    """It took its seats with it, which is no team's fault. Their games must be played again."""


class ForkServer:
    def __init__(
        self,
        confined: Callable[[Sequence[str]], Sequence[str]],
        environment: Mapping[str, str],
        modules: Sequence[str],
    ) -> None:
        """Raises OSError, with the server's last words, if it does not start."""
        self.seats = 0
        self._control, theirs = _socket_pair(socket.SOCK_SEQPACKET)
        with theirs:
            words = [sys.executable, "-m", "hushroom_sdk.fork_server", str(theirs.fileno())]
            command = confined([*words, *modules])
            self._process = spawn(command, Path("/"), environment, keep=[theirs.fileno()])
        assert self._process.stdout is not None
        with self._process.stdout as output:
            names, self._pid = _receive(self._control)
            if not names:
                self.close()
                *_, last_words = ["it ended", *output.read().decode(errors="replace").splitlines()]
                raise OSError(last_words)
        self.modules = frozenset(names.decode().split())
        """The top-level names of all that it has loaded."""

    def fork(self) -> tuple[socket.socket, int]:
        """A line to a new process that awaits its order, and that process's id."""
        line, theirs = _socket_pair(socket.SOCK_STREAM)
        with contextlib.suppress(OSError):
            if self.is_running():
                os.sched_setaffinity(self._pid, os.sched_getaffinity(0))  # for the seat to inherit
        with theirs, contextlib.suppress(OSError):  # then nothing comes down the line
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
        word, pid = _receive(line)
        if word == b"+":
            return line, pid
        line.close()
        if word:
            raise OSError(word[1:].decode())
        self.close()
        raise ServerLost

    def is_running(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._control.close()
        self._process.kill()
        self._process.wait()


class ForkedChild(Child):
    wrappers = 1  # its init

    def __init__(
        self,
        server: ForkServer,
        order: Mapping[str, Any],
        scratch: Sequence[Path],
        used_at_first: int,
    ) -> None:
        self._line, pid = server.fork()
        reading, writing = os.pipe()
        super().__init__(pid, open(reading, "rb", buffering=0))  # noqa: SIM115
        self._server, self._used_at_first = server, used_at_first
        self._scratch = [f"/proc/{pid}/root{folder}" for folder in scratch]
        self._status: int | None = None
        self._gone = False
        server.seats += 1
        data = marshal.dumps({**order})
        with contextlib.suppress(ConnectionError):  # `status` will find out why
            self._line.sendall(data[socket.send_fds(self._line, [data], [writing]) :])
            self._line.shutdown(socket.SHUT_WR)
        os.close(writing)
        self._line.setblocking(False)

    def status(self) -> int | None:
        if self._status is not None:
            return self._status
        try:
            word = self._line.recv(4096)
        except BlockingIOError:
            return None
        except ConnectionError:
            word = b""
        self._gone = not word or word.startswith(b"!")
        self._status = -signal.SIGKILL if self._gone else int(word)
        if not word:  # its init was killed: alone, or with the server?
            self._server.fork()[0].close()
        elif self._gone:
            raise OSError(f"a seat's sandbox could not be made: {word[1:].decode()}")
        return self._status

    def scratch_used(self) -> int:
        try:
            return sum(map(used_by_file_system, self._scratch)) - self._used_at_first
        except OSError:
            return 0

    def open_folders(self) -> dict[str, int]:
        return {} if self._gone else open_folders_in(Path(f"/proc/{self.pid}/root"))

    def kill(self, descendants: Sequence[int]) -> None:
        if not self._gone:
            system.kill_all([*descendants, self.pid])
        self._line.settimeout(_PATIENCE_SECONDS)
        with contextlib.suppress(OSError):
            while self._line.recv(4096):
                pass

    def close(self) -> None:
        super().close()
        self._line.close()
        self._server.seats -= 1


def _socket_pair(kind: int) -> tuple[socket.socket, socket.socket]:
    ours, theirs = socket.socketpair(type=kind)
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
    ours.settimeout(_PATIENCE_SECONDS)
    return ours, theirs


def _receive(line: socket.socket) -> tuple[bytes, int]:
    """A message and its sender's process id, or nothing if the sender is dead or stuck."""
    with contextlib.suppress(ConnectionError, TimeoutError):
        data, extras, _, _ = line.recvmsg(65536, socket.CMSG_SPACE(_CREDENTIALS.size))
        if data:
            return data, _CREDENTIALS.unpack(extras[0][2])[0]
    return b"", 0
