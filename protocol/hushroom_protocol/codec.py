"""Bytes to messages and back."""

from typing import Any, NoReturn

import msgpack

Message = dict[str, Any]

MAX_MESSAGE_BYTES = 64 * 1024
# msgpack reserves room for the length that a header claims, so nested headers need a bound.
MAX_ITEMS = 4096


def plain(value: Any) -> Any:
    """What is sent in place of a numpy number or array."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not a number, a string, a list or a map")


_pack = msgpack.Packer(default=plain).pack  # packb would make a new packer for each message


class ProtocolError(Exception):
    """The peer broke the protocol. The text says how, in words for its author."""


def encode(message: Message) -> bytes:
    return _pack(message)


def copy_of(message: Message) -> Message:
    """One of the referee's messages, as it is once it has crossed the wire."""
    copy: Message = msgpack.unpackb(_pack(message), strict_map_key=False)
    return copy


def decode(frame: bytes) -> Message:
    """Read one frame from a peer that is not trusted. Raises only ProtocolError."""
    if len(frame) > MAX_MESSAGE_BYTES:
        raise ProtocolError(oversized(len(frame)))
    try:
        message = msgpack.unpackb(
            frame,
            object_pairs_hook=_map_with_unique_text_keys,
            ext_hook=_refuse_extension,
            max_ext_len=0,  # timestamps bypass ext_hook
            max_array_len=MAX_ITEMS,
            max_map_len=MAX_ITEMS,
        )
    except (ValueError, TypeError, RecursionError, msgpack.UnpackException) as error:
        raise ProtocolError(_why_unreadable(frame, error)) from None
    if type(message) is not dict:
        raise ProtocolError("sent a message that is not a msgpack map")
    return message


def oversized(size: int) -> str:
    return f"sent a message of {size:,} bytes, but the limit is {MAX_MESSAGE_BYTES:,}"


def _map_with_unique_text_keys(pairs: list[tuple[Any, Any]]) -> Message:
    result = dict(pairs)
    if len(result) != len(pairs):
        raise ProtocolError("sent a map that repeats a key")
    for key in result:
        if type(key) is not str:
            raise ProtocolError("sent a map with a key that is not a string")
    return result


def _refuse_extension(code: int, data: bytes) -> NoReturn:
    raise ValueError("max_ext_len")


def _why_unreadable(frame: bytes, error: Exception) -> str:
    if not frame:
        return "sent an empty message"
    if frame.startswith(b"{"):
        return "sent JSON, but messages are msgpack"
    if "max_ext_len" in str(error):
        return "sent a msgpack extension type, which the protocol does not allow"
    if "exceeds max_" in str(error):
        return f"sent a list or map that is cut short or has more than {MAX_ITEMS:,} items"
    if "map key" in str(error):
        return "sent a map with a key that is not a string"
    return "sent bytes that are not one whole msgpack value"
