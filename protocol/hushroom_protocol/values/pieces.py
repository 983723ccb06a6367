"""A request or a reply that is too long for one message goes in pieces, each of which is a move.

The first piece of a reply holds the hash of the whole, so the later ones buy no time to think.
"""

import hashlib
from collections.abc import Callable

from hushroom_protocol.values.kinds import MOST_BYTES, Uncarried

PIECE_BYTES = 45_000  # as text, it still fits in a message
_WHOLE, _FIRST, _MORE, _LAST, _NEXT = b"=", b"<", b"+", b">", b"?"
_HEAD = 1 + hashlib.sha256().digest_size


def exchange_in_pieces(exchange: Callable[[bytes], bytes], request: bytes) -> bytes:
    """The host's side."""
    last = (len(request) - 1) // PIECE_BYTES * PIECE_BYTES
    for start in range(0, last, PIECE_BYTES):
        exchange((_MORE if start else _FIRST) + request[start : start + PIECE_BYTES])
    reply = exchange((_LAST if last else _WHOLE) + request[last:])
    if reply[:1] == _WHOLE:
        return reply[1:]
    pieces = [reply[_HEAD:]]
    while len(pieces[-1]) == PIECE_BYTES and len(pieces) * PIECE_BYTES <= MOST_BYTES:
        pieces.append(exchange(_NEXT))
    if hashlib.sha256(whole := b"".join(pieces)).digest() != reply[1:_HEAD]:
        raise Uncarried("is not in the pieces that it promised")
    return whole


class SeatPieces:
    def __init__(self, answer: Callable[[bytes], bytes]) -> None:
        self._answer = answer
        self._request: list[bytes] = []
        self._reply, self._sent = b"", 0

    def take(self, piece: bytes) -> bytes:
        mark = piece[:1]
        if mark == _NEXT:
            self._sent += PIECE_BYTES
            return self._reply[self._sent : self._sent + PIECE_BYTES]
        if mark in (_WHOLE, _FIRST):
            self._request = []
        self._request.append(piece[1:])
        if mark in (_FIRST, _MORE):
            return b""
        self._reply, self._sent = self._answer(b"".join(self._request)), 0
        if len(self._reply) < PIECE_BYTES:
            return _WHOLE + self._reply
        return _FIRST + hashlib.sha256(self._reply).digest() + self._reply[:PIECE_BYTES]
