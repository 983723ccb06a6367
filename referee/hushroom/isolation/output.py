"""What a bot prints: always read, so that it never blocks, and kept within a cap."""

from collections.abc import Callable

MAX_ECHOED_BYTES = 1024 * 1024
_LONGEST_LINE = 4096


class Log:
    """Keeps the first and the last of the output, since a crash explains itself at the end."""

    def __init__(self, cap: int, echo: Callable[[str], None] | None = None) -> None:
        self.size = 0
        self._half = cap // 2
        self._head = b""
        self._tail = b""
        self._echo = echo
        self._unfinished_line = b""

    @property
    def is_shown(self) -> bool:
        return self._echo is not None

    def add(self, data: bytes) -> None:
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._half :]
        self.size += len(data)
        if self._echo is None:
            return
        lines, _, rest = (self._unfinished_line + data).rpartition(b"\n")
        if len(rest) > _LONGEST_LINE:
            lines, rest = lines + b"\n" + rest if lines else rest, b""
        self._unfinished_line = rest
        if lines:
            self._echo(lines.decode(errors="replace"))
        if self.size > MAX_ECHOED_BYTES:
            self._echo("[the rest of this output is not shown]")
            self._echo = None

    def close(self) -> None:
        if self._echo and self._unfinished_line:
            self._echo(self._unfinished_line.decode(errors="replace"))
        self._echo = None

    def text(self) -> str:
        left_out = self.size - len(self._head) - len(self._tail)
        gap = f"\n[{left_out:,} bytes left out]\n".encode() if left_out else b""
        return (self._head + gap + self._tail).decode(errors="replace")
