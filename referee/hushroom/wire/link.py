"""One seat's private socket."""

import socket
from collections import deque
from collections.abc import Callable

from hushroom.match.conditions import MEGABYTE
from hushroom.match.seat import Failure
from hushroom.systems import system
from hushroom.wire import zmtp
from hushroom.wire.poller import Poller
from hushroom_protocol import ProtocolError

MAX_UNREAD_MESSAGES = 256
MAX_UNSENT_BYTES = 4 * MEGABYTE
# Between two requests. They bound the referee's work on what it only skips.
MAX_BYTES_READ = 256 * MEGABYTE
MAX_FRAMES_READ = 100_000
_READ_BYTES = 65536


class Link:
    """It never blocks, and what it holds for a peer is bounded."""

    def __init__(self, port: system.Port, poller: Poller, on_news: Callable[[], None]) -> None:
        self.inbox: deque[bytes | ProtocolError] = deque()
        self.ended: Failure | None = None
        """Why nothing more will reach the inbox."""
        self._port, self._poller = port, poller
        self._on_news = on_news
        self._reader = zmtp.Reader()
        self._unsent = b""
        self._bytes_read = 0
        self._peer: socket.socket | None = None
        self._listener = port.listen()
        self.is_listening = True
        poller.watch(self._listener.fileno(), self._accept)

    def post(self, body: bytes) -> None:
        """Queue a message. Sending it with the next request saves waking the bot twice."""
        self._unsent += zmtp.frame(body)

    def request(self, body: bytes) -> None:
        self._bytes_read = self._reader.frames_read = 0
        self._unsent += zmtp.frame(body)
        self.flush()

    def flush(self) -> None:
        if self._peer is None or not self._unsent:
            return
        try:
            self._unsent = self._unsent[self._peer.send(self._unsent) :]
        except BlockingIOError:
            if len(self._unsent) > MAX_UNSENT_BYTES:
                self._end(Failure("limit", "stopped reading the referee's messages"))
        except OSError:
            self._unsent = b""  # it hung up, which `read` reports after its last messages

    def read(self) -> None:
        if self._peer is None or self.ended:
            return
        try:
            data = self._peer.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._take(data)
        else:
            self._end(Failure("crash", "hung up"))
        self._on_news()

    def close(self) -> None:
        self._stop_listening()
        if self._peer is not None:
            self._poller.forget(self._peer.fileno())
            self._peer.close()
            self._peer = None

    def _accept(self) -> None:
        try:
            caller, _ = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        caller.setblocking(False)
        self._welcome(caller)

    def _welcome(self, caller: socket.socket) -> None:
        self._unsent = zmtp.OPENING + self._unsent
        self._admit(caller)

    def _admit(self, peer: socket.socket) -> None:
        self._stop_listening()
        self._peer = peer
        self._poller.watch(peer.fileno(), self.read)
        self.flush()

    def _stop_listening(self) -> None:
        if self.is_listening:
            self.is_listening = False
            self._poller.forget(self._listener.fileno())
            self._port.stop_listening(self._listener)

    def _take(self, data: bytes) -> None:
        reader = self._reader
        self.inbox.extend(reader.feed(data))
        self._bytes_read += len(data)
        if (
            len(self.inbox) > MAX_UNREAD_MESSAGES
            or self._bytes_read > MAX_BYTES_READ
            or reader.frames_read > MAX_FRAMES_READ
        ):
            self.inbox.clear()
            self._end(Failure("limit", "flooded the referee with messages that nobody asked for"))
        elif reader.broken:
            self._end(Failure("protocol", str(reader.broken)))
        elif reader.replies:
            self._unsent += reader.replies
            reader.replies = b""
            self.flush()

    def _end(self, failure: Failure) -> None:
        self.ended = self.ended or failure
        if self._peer is not None:
            self._poller.forget(self._peer.fileno())
