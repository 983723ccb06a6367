"""A bot's standard input and output."""

import fcntl
import os
import sys
import termios
from collections.abc import Sequence

from hushroom_protocol import MAX_MESSAGE_BYTES
from hushroom_sdk.bridge.child import Child

_MAX_LINE_BYTES = 16 * MAX_MESSAGE_BYTES  # JSON is wordier than msgpack


class Pipes:
    def __init__(self, command: Sequence[str]) -> None:
        # We keep the bot's end of its input, to see how much of it has been read.
        self._bots_input, self._input = os.pipe()
        self.output, bots_output = os.pipe()
        self.child = Child(command, stdin=self._bots_input, stdout=bots_output)
        os.close(bots_output)
        os.set_blocking(self._input, False)
        self._unsent = b""
        self._input_closed = False
        self.unfinished_line = b""

    def write(self, data: bytes) -> None:
        """Never blocks, so that a bot which has stopped reading cannot hide its own exit."""
        self._unsent += data
        if self._unsent and not self._input_closed:
            try:
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
            except BlockingIOError:
                return

    @property
    def backed_up(self) -> bool:
        return bool(self._unsent) and not self._input_closed

    def close_input(self) -> None:
        if not self._input_closed:
            self._input_closed = True
            os.close(self._input)

    def read_lines(self) -> list[bytes] | None:
        """The lines that have become whole, or None at the end of the output."""
        data = os.read(self.output, MAX_MESSAGE_BYTES)
        if not data and not self.unfinished_line:
            return None
        *lines, self.unfinished_line = (self.unfinished_line + (data or b"\n")).split(b"\n")
        if len(self.unfinished_line) > _MAX_LINE_BYTES:
            lines.append(self.unfinished_line)
            self.unfinished_line = b""
        return lines

    def all_read(self) -> bool:
        """Whether the bot has read all that we wrote, and we all that it wrote."""
        return not (self._unsent or _unread(self._bots_input) or _unread(self.output))


def _unread(pipe: int) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
