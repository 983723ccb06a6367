"""ZeroMQ's wire format (ZMTP 3.0, RFC 23) as a listener sees it, with no I/O.

Bots use any ZeroMQ library. The referee reads the stream itself because libzmq cannot be made
safe against a peer: it buffers a message of many frames without bound, drops the sender of a
large frame without a word, and aborts the process when descriptors run out.
"""

from hushroom_protocol import MAX_MESSAGE_BYTES, ProtocolError
from hushroom_protocol.codec import oversized

_MORE, _LONG, _COMMAND = 1, 2, 4
_GREETING_BYTES = 64
_MECHANISM = b"NULL".ljust(20, b"\0")


def frame(body: bytes, flags: int = 0) -> bytes:
    if len(body) < 256:
        return b"%c%c%b" % (flags, len(body), body)
    return bytes((flags | _LONG,)) + len(body).to_bytes(8, "big") + body


OPENING = (b"\xff" + bytes(8) + b"\x7f\x03\x00" + _MECHANISM).ljust(_GREETING_BYTES, b"\0") + frame(
    b"\x05READY\x0bSocket-Type\0\0\0\x06ROUTER", _COMMAND
)


class Reader:
    """Turns a peer's bytes into messages. It never holds more than one message's worth."""

    def __init__(self) -> None:
        self.frames_read = 0
        self.replies = b""
        """What the peer is owed for its heartbeats. The caller sends and clears it."""
        self.broken: ProtocolError | None = None
        """Why the stream cannot be read any further. The caller must then stop feeding it."""
        self._buffer = bytearray()
        self._greeted = False
        self._ready = False
        self._to_skip = 0
        self._in_spoiled_message = False

    def feed(self, data: bytes) -> list[bytes | ProtocolError]:
        """The messages that these bytes complete. A bad one is returned as its error."""
        if (
            len(data) > 2
            and data[0] == 0
            and data[1] == len(data) - 2
            and self._ready
            and not (self._buffer or self._to_skip or self._in_spoiled_message)
        ):
            return [data[2:]]  # nearly every read is one whole short message
        self._buffer += data
        messages: list[bytes | ProtocolError] = []
        try:
            if self._greeted or self._read_greeting():
                while self._read_frame(messages):
                    self.frames_read += 1
        except ProtocolError as error:
            self.broken = error  # what came before it stands, as it would in an earlier read
        return messages

    def _read_greeting(self) -> bool:
        buffer = self._buffer
        if (buffer and buffer[0] != 0xFF) or (len(buffer) > 9 and not buffer[9] & 1):
            raise ProtocolError("connected without ZeroMQ: use a ZeroMQ DEALER socket")
        if len(buffer) > 10 and buffer[10] < 3:
            raise ProtocolError("connected with a ZeroMQ older than version 4")
        if len(buffer) < _GREETING_BYTES:
            return False
        if buffer[12:32] != _MECHANISM:
            raise ProtocolError("asked for ZeroMQ security, which this endpoint does not use")
        del buffer[:_GREETING_BYTES]
        self._greeted = True
        return True

    def _read_frame(self, messages: list[bytes | ProtocolError]) -> bool:
        buffer = self._buffer
        skipped = min(self._to_skip, len(buffer))
        del buffer[:skipped]
        self._to_skip -= skipped
        if not buffer:
            return False
        flags = buffer[0]
        if flags > _MORE | _LONG | _COMMAND:
            raise ProtocolError("sent bytes that are not a ZeroMQ frame")
        header = 9 if flags & _LONG else 2
        if len(buffer) < header:
            return False
        size = int.from_bytes(buffer[1:header], "big")
        is_command = bool(flags & _COMMAND)
        if (size > MAX_MESSAGE_BYTES) if is_command else not self._ready:
            raise ProtocolError("broke ZeroMQ's handshake")
        if not is_command and (
            flags & _MORE or size > MAX_MESSAGE_BYTES or self._in_spoiled_message
        ):
            if not self._in_spoiled_message:
                several = "sent a message of several frames, but a message is one frame"
                messages.append(ProtocolError(several if flags & _MORE else oversized(size)))
            self._in_spoiled_message = bool(flags & _MORE)
            self._to_skip = header + size
            return True
        if len(buffer) < header + size:
            return False
        body = bytes(buffer[header : header + size])
        del buffer[: header + size]
        if is_command:
            self._obey(body)
        else:
            messages.append(body)
        return True

    def _obey(self, command: bytes) -> None:
        if command.startswith(b"\x04PING"):
            self.replies = frame(b"\x04PONG" + command[7:23], _COMMAND)
        elif not self._ready:
            if not command.startswith(b"\x05READY"):
                raise ProtocolError("broke ZeroMQ's handshake")
            if b"\x0bsocket-type\0\0\0\x06dealer" not in command.lower():
                raise ProtocolError("connected the wrong kind of ZeroMQ socket: use a DEALER")
            self._ready = True
