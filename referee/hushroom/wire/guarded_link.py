"""A seat's socket on a port that any process on this machine can reach."""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from hushroom.systems import system
from hushroom.wire import zmtp
from hushroom.wire.link import Link
from hushroom.wire.poller import Poller

_MOST_CALLERS = 8
_MOST_BYTES = 65536


class GuardedLink(Link):
    """Its peer is the first caller to send the token, so no stranger can cost a team its seat.

    Until then a caller is sent only ZeroMQ's greeting, and nothing that it says is judged.
    """

    def __init__(
        self, port: system.Port, poller: Poller, on_news: Callable[[], None], token: str
    ) -> None:
        self._token = token.encode()
        self._callers: dict[socket.socket, bytes] = {}
        """What each has sent, from the oldest to the newest."""
        super().__init__(port, poller, on_news)

    def _welcome(self, caller: socket.socket) -> None:
        if len(self._callers) == _MOST_CALLERS:
            self._forget(next(iter(self._callers))).close()
        self._callers[caller] = b""
        self._poller.watch(caller.fileno(), partial(self._hear, caller))
        with suppress(OSError):  # `_hear` will find that it has gone
            caller.send(zmtp.OPENING)

    def _hear(self, caller: socket.socket) -> None:
        try:
            data = caller.recv(_MOST_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        heard = self._callers[caller] = self._callers[caller] + data
        if self._token in heard:
            self._admit(self._forget(caller))
            self._take(heard)
            self._on_news()
        elif not data or len(heard) > _MOST_BYTES:
            self._forget(caller).close()

    def _forget(self, caller: socket.socket) -> socket.socket:
        self._poller.forget(caller.fileno())
        del self._callers[caller]
        return caller

    def _stop_listening(self) -> None:
        super()._stop_listening()
        self._port.close()
        for caller in [*self._callers]:
            self._forget(caller).close()
