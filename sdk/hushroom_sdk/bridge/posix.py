"""The bridge's ends of a bot's process and pipes, on Linux and macOS."""

import sys

assert sys.platform != "win32"

import fcntl
import os
import signal
import subprocess
import termios
from collections.abc import Sequence


def found(command: Sequence[str]) -> Sequence[str]:
    return command


class Exit:
    """Made before the process is."""

    def __init__(self) -> None:
        self.signalled, notify = os.pipe()
        os.set_blocking(notify, False)
        signal.set_wakeup_fd(notify)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def watch(self, process: "subprocess.Popen[bytes]") -> None:
        pass

    def clear(self) -> None:
        os.read(self.signalled, 4096)


class Streams:
    def __init__(self) -> None:
        # We keep the bot's end of its input, to see how much of it has been read.
        self.bots_input, self._input = os.pipe()
        self.output, self.bots_output = os.pipe()

    def start(self) -> None:
        """Once the bot has its ends."""
        os.close(self.bots_output)
        os.set_blocking(self._input, False)

    def write(self, data: bytes) -> int:
        return os.write(self._input, data)

    def close_input(self) -> None:
        os.close(self._input)

    def read(self, most: int) -> bytes:
        return os.read(self.output, most)

    def are_empty(self) -> bool:
        return not (_unread(self.bots_input) or _unread(self.output))


def _unread(pipe: int) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
