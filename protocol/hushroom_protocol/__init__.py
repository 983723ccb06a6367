"""Hushroom's wire protocol: messages and their codec, with no I/O. See docs/protocol.md."""

from hushroom_protocol.codec import MAX_MESSAGE_BYTES, Message, ProtocolError, decode, encode
from hushroom_protocol.messages import (
    ENDPOINT_VARIABLE,
    FAULT_KINDS,
    TOKEN_VARIABLE,
    VERSION,
    Hello,
    Move,
    read_bot_message,
)

__all__ = [
    "ENDPOINT_VARIABLE",
    "FAULT_KINDS",
    "MAX_MESSAGE_BYTES",
    "TOKEN_VARIABLE",
    "VERSION",
    "Hello",
    "Message",
    "Move",
    "ProtocolError",
    "decode",
    "encode",
    "read_bot_message",
]
