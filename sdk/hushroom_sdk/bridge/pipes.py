"""A bot's standard input and output."""

from collections.abc import Sequence

from hushroom_protocol import MAX_MESSAGE_BYTES
from hushroom_sdk.bridge.child import Child, ends

_MAX_LINE_BYTES = 16 * MAX_MESSAGE_BYTES  # JSON is wordier than msgpack


class Pipes:
    def __init__(self, command: Sequence[str]) -> None:
        self._streams = streams = ends.Streams()
        self.child = Child(command, stdin=streams.bots_input, stdout=streams.bots_output)
        streams.start()
        self.output = streams.output
        self._unsent = b""
        self._input_closed = False
        self.unfinished_line = b""

    def write(self, data: bytes) -> None:
        """Never blocks, so that a bot which has stopped reading cannot hide its own exit."""
        self._unsent += data
        if self._unsent and not self._input_closed:
            try:
                self._unsent = self._unsent[self._streams.write(self._unsent) :]
            except BlockingIOError:
                return

    @property
    def backed_up(self) -> bool:
        return bool(self._unsent) and not self._input_closed

    def close_input(self) -> None:
        if not self._input_closed:
            self._input_closed = True
            self._streams.close_input()

    def read_lines(self) -> list[bytes] | None:
        """The lines that have become whole, or None at the end of the output."""
        data = self._streams.read(MAX_MESSAGE_BYTES)
        if not data and not self.unfinished_line:
            return None
        *lines, self.unfinished_line = (self.unfinished_line + (data or b"\n")).split(b"\n")
        if len(self.unfinished_line) > _MAX_LINE_BYTES:
            lines.append(self.unfinished_line)
            self.unfinished_line = b""
        return lines

    def all_read(self) -> bool:
        """Whether the bot has read all that we wrote, and we all that it wrote."""
        return not self._unsent and self._streams.are_empty()
