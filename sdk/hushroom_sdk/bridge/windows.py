"""The same as `posix.py` on Windows, where only sockets can be polled. Threads feed those."""

import os
import queue
import select
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

_LAST_WORDS_SECONDS = 0.05


def found(command: Sequence[str]) -> Sequence[str]:
    """Left alone, Windows would miss a virtual environment's Python, and scripts such as npx."""
    first, *rest = command
    if first in ("python", "python3"):
        return [sys.executable, *rest]
    return [shutil.which(first) or first, *rest]


class Exit:
    def __init__(self) -> None:
        self._ours, self._theirs = socket.socketpair()
        self.signalled = self._ours.fileno()

    def watch(self, process: "subprocess.Popen[bytes]") -> None:
        threading.Thread(target=self._wait, args=(process,), daemon=True).start()

    def clear(self) -> None:
        pass  # it is only ever signalled for good

    def _wait(self, process: "subprocess.Popen[bytes]") -> None:
        process.wait()
        time.sleep(_LAST_WORDS_SECONDS)  # for its output to get here first
        self._theirs.close()


class Streams:
    def __init__(self) -> None:
        self.bots_input, self._input = os.pipe()
        self._pipe, self.bots_output = os.pipe()
        self._outlet, self._inlet = socket.socketpair()
        self.output = self._outlet.fileno()
        self._queued: queue.Queue[bytes] = queue.Queue()

    def start(self) -> None:
        os.close(self.bots_input)
        os.close(self.bots_output)
        for work in (self._feed, self._drain):
            threading.Thread(target=work, daemon=True).start()

    def write(self, data: bytes) -> int:
        self._queued.put(data)
        return len(data)

    def close_input(self) -> None:
        self._queued.put(b"")

    def read(self, most: int) -> bytes:
        return self._outlet.recv(most)

    def are_empty(self) -> bool:
        return not (self._queued.unfinished_tasks or select.select([self._outlet], [], [], 0)[0])

    def _feed(self) -> None:
        with suppress(OSError), open(self._input, "wb") as pipe:
            while data := self._queued.get():
                pipe.write(data)
                pipe.flush()
                os.fsync(self._input)  # on a pipe, this waits until the bot has read it all
                self._queued.task_done()

    def _drain(self) -> None:
        with suppress(OSError), self._inlet:
            while data := os.read(self._pipe, 65536):
                self._inlet.sendall(data)
