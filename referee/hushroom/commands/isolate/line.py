"""The host's line to the worker that keeps its seats. It sets no handler, and reaps no stranger."""

import atexit
import os
import pickle
import socket
import sys
import tempfile
import threading
from collections import deque
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

import msgpack

from hushroom.commands.isolate.keeper import READ_BYTES, Keep
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import HushroomError, InputError, PlayerError
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import SandboxMode
from hushroom.match.conditions import Conditions
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool
from hushroom.text import printable, sentence

_PATIENCE_SECONDS = 60
_lines: dict[tuple[int, SandboxMode], "Line"] = {}
"""By process, so that a fork of the host opens its own."""
_opening = threading.Lock()


class _Notes(Observer):
    def note(self, text: str) -> None:
        print(f"hushroom: {text}", file=sys.stderr)


def line_for(mode: SandboxMode, private: Path) -> "Line":
    with _opening:
        if (key := (os.getpid(), mode)) not in _lines:
            _lines[key] = Line(mode, private)
        return _lines[key]


class Line:
    def __init__(self, mode: SandboxMode, private: Path) -> None:
        self.programs: dict[Any, Program] = {}
        self.numbers, self.pid = count(1), os.getpid()
        self._lock, self._pack = threading.Lock(), msgpack.Packer().pack
        self._unwanted: deque[int] = deque()
        self._socket: socket.socket | None = None
        self._stack = stack = ExitStack()
        self._listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        atexit.register(self._end)
        self.workspace = stack.enter_context(open_workspace_for(mode, _Notes(), [private]))
        address = Path(tempfile.mkdtemp(dir=self.workspace.root), "host")
        self._listener.bind(str(address))
        self._listener.listen(1)
        self._listener.settimeout(_PATIENCE_SECONDS)
        self._pool = stack.enter_context(LocalPool(self.workspace, 1))
        self._pool.submit("seats", Keep(self.workspace, address))

    def send(self, order: str, number: int, ask: str, data: bytes) -> tuple[Any, Any]:
        with self._lock:
            answer = self._exchange(order, number, ask, data)
        if self._unwanted:
            self.release()
        return answer

    def release(self, *numbers: int) -> None:
        """The garbage collector may call this in the middle of another call, which then does it."""
        self._unwanted += numbers
        if os.getpid() == self.pid and self._listener.fileno() >= 0 and self._lock.acquire(False):
            try:
                with suppress(HushroomError):
                    while self._unwanted:
                        self._exchange("close", self._unwanted.popleft(), "", b"")
            finally:
                self._lock.release()

    def _exchange(self, *order: Any) -> tuple[Any, Any]:
        try:
            line = self._socket or self._accept()
            line.sendall(self._pack(order))
            while (answer := next(self._unpacker, None)) is None:
                self._unpacker.feed(line.recv(READ_BYTES) or self._lost())
        except BaseException as error:  # such as Ctrl-C, or what the host's alarm raises
            self._hang_up()
            if isinstance(error, ConnectionError):
                self._lost()
            raise
        failure, data, printed = answer
        for label, text in printed:
            print(
                *(f"[{label}] {s}" for s in printable(text).split("\n")), sep="\n", file=sys.stderr
            )
        return failure, data

    def _accept(self) -> socket.socket:
        if self._listener.fileno() < 0:
            self._lost()
        self._unpacker = msgpack.Unpacker()
        self._socket, _ = self._listener.accept()
        self._socket.settimeout(None)
        return self._socket

    def _hang_up(self) -> None:
        if line := self._socket:
            self._socket = None
            with line, suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)  # a fork of the host may hold it too

    def _lost(self) -> NoReturn:
        """Later stand-ins get a new worker."""
        for key in [key for key, line in _lines.items() if line is self]:
            del _lines[key]
        self._end()
        raise HushroomError(
            "The worker that kept the players' seats has ended, which is no team's fault. The "
            "machine may be out of memory or of processes: run `hushroom doctor`."
        )

    def _end(self) -> None:
        if os.getpid() == self.pid:
            self._stack.close()


class WorkerSeat:
    """A `Channel` to one seat of the worker's."""

    def __init__(
        self, line: Line, team: str, program: Program, conditions: Conditions, seed: int, echo: bool
    ) -> None:
        self.team, self._line, self._number = team, line, next(line.numbers)
        self._end: tuple[str, ...] | None = None
        self._send("open", team * echo, pickle.dumps((program, conditions, seed)))

    def exchange(self, ask: str, data: bytes) -> bytes:
        reply: bytes = self._send("ask", ask, data)
        return reply

    def refuse(self, error: InputError) -> None:
        if str(error) not in _refusals:
            _refusals.add(str(error))
            _Notes().note(str(error))

    def close(self) -> None:
        self._stop("was closed")

    def _stop(self, reason: str) -> None:
        if not self._end:
            self._end = "crash", f"{reason}."
            self._line.release(self._number)

    def _send(self, order: str, ask: str, data: bytes) -> Any:
        if self._end:
            raise PlayerError(self.team, *self._end)
        if self._line.pid != os.getpid():
            raise InputError(f"{self.team} was made in another process. Make it in this one.")
        try:
            failure, reply = self._line.send(order, self._number, ask, data)
        except HushroomError:
            raise
        except BaseException:
            self._stop("was ended when the simulator interrupted it")
            raise
        if failure is None:
            return reply
        kind, reason, *trace = map(printable, failure)
        where = f", in `{ask}`" if order == "ask" else ""
        facts = kind, sentence(f"{reason}{where}"), *trace
        self._end = facts if reply == "ended" else None
        raise PlayerError(self.team, *facts)


_refusals: set[str] = set()
