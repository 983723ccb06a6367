"""Replies that are made to hurt the host. tests/fuzz.py tries the rest."""

import pickle
import sys

import msgpack
import pytest

from hushroom.commands.isolate.values import HostValues
from hushroom_protocol.values.kinds import Uncarried
from hushroom_protocol.values.pieces import PIECE_BYTES, SeatPieces, exchange_in_pieces
from tests.fuzzing.replies import LAYOUT


def nested(depth):
    return ["list", -depth, nested(depth - 1)] if depth else 0


def doubling(depth):
    """Tiny on the wire, and 2**depth steps to hash."""
    return ["tuple", -depth, doubling(depth - 1), [None, 1 - depth]] if depth > 1 else ["tuple", -1]


COLLIDING = [msgpack.ExtType(0, (n * sys.hash_info.modulus).to_bytes(12)) for n in range(500)]


@pytest.mark.parametrize(
    ("node", "words"),
    [
        (nested(150), "nested more than"),
        (["set", -99, doubling(60)], "reaches more than"),
        (["set", -1, *COLLIDING], "same hash"),
        (["numpy.ndarray", -1, "<f8", 2, 2**50, 0, b""], "too large"),
        (["numpy.ndarray", -1, "|O", 1, 1, b"\1" * 8], "not carried"),
        (["bytearray", -1, 2**40], "could not be rebuilt"),
        (["pickled", -1, pickle.dumps(print)], "not a type of the simulator's"),
        (["subprocess:Popen", -1], "not a type of the simulator's"),
        (["tests.fuzzing.replies:HostValues", -1], "not a type of the simulator's"),
        (["tests.fuzzing.replies:Pile", -1, "__class__", 1], "not carried"),
        ([None, 5], "could not be rebuilt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_refused(node, words):
    with pytest.raises(Uncarried, match=words):
        HostValues(LAYOUT).read(msgpack.packb(["value", node, [], []]))


@pytest.mark.parametrize("size", [1, *(PIECE_BYTES * n + d for n in (1, 2) for d in (-1, 0, 1))])
def test_any_length_crosses_in_pieces(size):
    data = bytes(n % 251 for n in range(size))
    assert exchange_in_pieces(SeatPieces(lambda request: request[::-1]).take, data) == data[::-1]


def test_later_pieces_cannot_be_second_thoughts():
    seat = SeatPieces(lambda _: bytes(PIECE_BYTES + 1))
    with pytest.raises(Uncarried, match="promised"):
        exchange_in_pieces(lambda piece: b"x" if piece == b"?" else seat.take(piece), b"go")
