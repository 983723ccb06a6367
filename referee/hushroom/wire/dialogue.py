"""What one bot may say next, with no I/O: a hello, and then one move for each request."""

import hmac

from hushroom_protocol import Hello, Move, ProtocolError, read_bot_message


class Dialogue:
    def __init__(self, token: str) -> None:
        self.greeted = False
        self.request_id = 0
        """Of the latest request."""
        self._token = token
        self._forfeited: set[int] = set()

    def read(self, frame: bytes | ProtocolError) -> Hello | Move | None:
        """None for a late reply to a request that was forfeited. Raises only ProtocolError."""
        if isinstance(frame, ProtocolError):
            raise frame
        message = read_bot_message(frame)
        if not self.greeted:
            return self._greet(message)
        if not isinstance(message, Move):
            raise ProtocolError("said hello a second time")
        if message.id == self.request_id:
            return message
        if message.id in self._forfeited:
            self._forfeited.remove(message.id)
            return None
        problem = "again" if 0 < message.id < self.request_id else "which was never sent"
        raise ProtocolError(
            f"answered request {message.id} {problem}, but the pending request is {self.request_id}"
        )

    def forfeit(self) -> None:
        """The latest request is settled without its reply, which may still come."""
        self._forfeited.add(self.request_id)

    def _greet(self, message: Hello | Move) -> Hello:
        if not isinstance(message, Hello):
            raise ProtocolError("sent a move before it said hello")
        if not hmac.compare_digest(message.token.encode(), self._token.encode()):
            raise ProtocolError("said hello with the wrong token: send the text of HUSHROOM_TOKEN")
        self.greeted = True
        return message
