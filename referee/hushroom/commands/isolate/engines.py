"""Each game's engine has a process of its own, forked from a server that has loaded libraries.

So it has its own `random`, globals, signals and folder, as its authors assumed, and a game that is
replayed beside another, or left unfinished, disturbs nothing.
"""

import atexit
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from hushroom.systems import system

_REPEATABLE = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_servers: dict[tuple[int, str], "_Server"] = {}
_starting = threading.Lock()


class Engine:
    """It runs only the simulator's code, so what it sends is trusted."""

    def __init__(self, line: socket.socket) -> None:
        self._line: Connection[Any, Any] = Connection(line.detach())
        self._pid = 0
        with suppress(EOFError):
            self._pid = self._line.recv()

    def exchange(self, message: object, seconds: float) -> Any:
        """None if it has died or hung."""
        with suppress(EOFError, OSError):
            self._line.send(message)
            if self._line.poll(seconds):
                return self._line.recv()
            if self._pid:
                os.kill(self._pid, signal.SIGKILL)
        return None

    def close(self) -> None:
        self._line.close()


class _Server:
    def __init__(self, game: str) -> None:
        self.control, theirs = socket.socketpair()
        module = "hushroom.commands.isolate.engine"
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), game],
                env=os.environ | _REPEATABLE,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it ends its group when our end of `control` closes
            )
        atexit.register(self.close)

    def close(self) -> None:
        self.control.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)


def start_engine(game: str) -> Engine:
    system.require_posix("A game that is made from a simulator")
    ours, theirs = socket.socketpair()
    with _starting, theirs:
        key = os.getpid(), game
        if key in _servers and _servers[key].process.poll() is not None:
            _servers.pop(key).close()  # a worker with no sandbox ends its children between jobs
        if key not in _servers:
            _servers[key] = _Server(game)
        socket.send_fds(_servers[key].control, [b"+"], [theirs.fileno()])
    return Engine(ours)
