"""The messages of protocol version 1: builders for each, and a checked reader for a bot's."""

from typing import Any, NamedTuple

from hushroom_protocol.codec import Message, ProtocolError, decode

VERSION = 1
ENDPOINT_VARIABLE = "HUSHROOM_ENDPOINT"
TOKEN_VARIABLE = "HUSHROOM_TOKEN"
FAULT_KINDS = ("timeout", "illegal", "protocol", "crash", "limit")


class Hello(NamedTuple):
    token: str
    name: str | None


class Move(NamedTuple):
    id: int
    move: Any
    error: str | None


class Substitute(Move):
    """A nil move that asks the referee to play its substitute."""


def read_bot_message(frame: bytes) -> Hello | Move:
    """Decode and check what a bot sent. Raises only ProtocolError."""
    message = decode(frame)
    kind = message.get("type")
    if kind == "move":
        request_id = message.get("id")
        if type(request_id) is not int:  # not isinstance: True is an int
            raise ProtocolError("sent a move without the request's `id` as an integer")
        if "move" not in message:
            raise ProtocolError("sent a move message without the key `move`")
        choice, error = message["move"], message.get("error")
        reply = Substitute if choice is None and message.get("substitute") is True else Move
        return reply(request_id, choice, error if type(error) is str else None)
    if kind == "hello":
        return _read_hello(message)
    if type(kind) is not str:
        raise ProtocolError("sent a message without a `type` as a string")
    raise ProtocolError(f"sent a message of type {kind[:40]!r}, but a bot sends hello or move")


def _read_hello(message: Message) -> Hello:
    version, token, name = message.get("protocol"), message.get("token"), message.get("name")
    if type(version) is not int:
        raise ProtocolError(f"said hello without `protocol` as an integer: send {VERSION}")
    if version != VERSION:
        raise ProtocolError(f"speaks protocol version {version}, but the referee speaks {VERSION}")
    if type(token) is not str:
        raise ProtocolError(f"said hello without a `token`: send the text of {TOKEN_VARIABLE}")
    return Hello(token, name if type(name) is str else None)


def hello(token: str, name: str) -> Message:
    return {"type": "hello", "protocol": VERSION, "token": token, "name": name}


def start(game: str, seed: int, move_time_ms: int | None, view: Message) -> Message:
    return {"type": "start", "game": game, "seed": seed, "move_time_ms": move_time_ms, **view}


def act(request_id: int, turn: int, time_ms: int | None, view: Message) -> Message:
    return {"type": "act", "id": request_id, "turn": turn, "time_ms": time_ms, **view}


def move(request_id: int, choice: Any) -> Message:
    return {"type": "move", "id": request_id, "move": choice}


def substitute(request_id: int) -> Message:
    return {"type": "move", "id": request_id, "move": None, "substitute": True}


def give_up(request_id: int, error: str) -> Message:
    return {"type": "move", "id": request_id, "move": None, "error": error}


def fault(request_id: int | None, kind: str, text: str) -> Message:
    return {"type": "fault", "id": request_id, "kind": kind, "message": text}


def end(outcome: str, score: float | None, view: Message) -> Message:
    return {"type": "end", "outcome": outcome, "score": score, **view}


def bye() -> Message:
    return {"type": "bye"}
