"""The socket between a bot and the referee."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgpack

from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE, Message, messages
from hushroom_sdk import notices
from hushroom_sdk.bot import Bot
from hushroom_sdk.session import Session

if TYPE_CHECKING:
    import zmq

_collectors: list[Callable[[tuple[type[Bot], ...]], None]] = []
"""While the referee loads a bot into its own process, `run` hands the classes to this."""


def run(*bot_classes: type[Bot]) -> None:
    """Play for the referee until it says goodbye. Give one class for each game."""
    if _collectors:
        _collectors[-1](bot_classes)
    session = Session(bot_classes)
    notices.show_where_time_runs_out()
    socket = connect(bot_classes[0].__name__)
    send, receive = socket.send, socket.recv
    pack, unpack = msgpack.Packer(default=_plain).pack, msgpack.unpackb
    try:
        while (message := unpack(receive()))["type"] != "bye":
            if (reply := session.handle(message)) is not None:
                send(_frame(reply, pack))
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        socket.close()
    if session.bot is None:
        raise SystemExit("The referee said goodbye before any game began.")


def connect(name: str) -> "zmq.Socket[bytes]":
    """Open the socket, and say hello."""
    socket = open_socket()
    socket.send(msgpack.packb(messages.hello(os.environ[TOKEN_VARIABLE], name)))
    return socket


def open_socket() -> "zmq.Socket[bytes]":
    """Open the DEALER socket that the environment describes."""
    import zmq  # here, so that unit tests of a bot never load it

    endpoint, token = os.environ.get(ENDPOINT_VARIABLE), os.environ.get(TOKEN_VARIABLE)
    if not endpoint or token is None:
        raise SystemExit(
            f"A bot is started by the referee, which sets {ENDPOINT_VARIABLE} and "
            f"{TOKEN_VARIABLE}.\nTry: hushroom check BOT --game GAME\n"
            "To run it by hand, give `external` to `hushroom play` as one of the bots.\n"
            'To import it, put its run() under `if __name__ == "__main__":`.'
        )
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    socket.linger = 0
    if server_key := os.environ.get("HUSHROOM_CURVE_SERVER_KEY"):
        socket.curve_serverkey = server_key.encode()
        socket.curve_publickey = os.environ["HUSHROOM_CURVE_PUBLIC_KEY"].encode()
        socket.curve_secretkey = os.environ["HUSHROOM_CURVE_SECRET_KEY"].encode()
    notices.connect(socket, endpoint)
    return socket


def _frame(reply: Message, pack: Callable[[Message], bytes]) -> bytes:
    try:
        return pack(reply)
    except (TypeError, ValueError, OverflowError) as error:
        return pack(messages.give_up(reply["id"], f"its move cannot be sent: {error}"))


def _plain(value: Any) -> Any:
    """Let a move be a set, or a numpy number or array."""
    if isinstance(value, set | frozenset):
        return sorted(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, int):
        raise OverflowError("an integer must fit in 64 bits")
    raise TypeError(f"a {type(value).__name__} is not a number, a string or a list")
