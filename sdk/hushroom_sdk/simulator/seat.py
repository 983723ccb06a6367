"""Imports one team, and answers the referee for it. A fork server loads this beforehand."""

import faulthandler
import os
import signal
import sys
import traceback
from base64 import b64decode, b64encode
from importlib import import_module

from hushroom_protocol import Message, messages
from hushroom_protocol.values.pieces import SeatPieces
from hushroom_sdk.session import seed_global_generators
from hushroom_sdk.simulator.absent import fill_in_absent_modules
from hushroom_sdk.simulator.player import Player, Refused, find_class
from hushroom_sdk.simulator.wire import Wire

_OURS = ("hushroom_sdk.simulator", "hushroom_protocol.values")
_LONGEST_SUMMARY, _LONGEST_TRACEBACK = 500, 12_000


def main(file: str, class_pattern: str, own: str, *import_folders: str) -> None:
    sys.path[:0] = map(os.path.abspath, import_folders)
    sys.argv, root, own = [file], os.getcwd(), os.path.abspath(own)
    fill_in_absent_modules(own)
    seed_global_generators(0)
    module = import_module(file.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
    target = find_class(module, class_pattern, own) if class_pattern else module
    faulthandler.register(signal.SIGURG, all_threads=False)  # which says that its time ran out
    wire = Wire(module.__name__)
    pieces = SeatPieces(Player(target, root).answer)
    for message in wire:
        if message["type"] == "act":
            wire.send(_reply(message, pieces))
        elif message["type"] == "start":
            seed_global_generators(message["seed"])
            pieces = SeatPieces(Player(target, root).answer)
        elif message["type"] == "bye":
            return


def _reply(request: Message, pieces: SeatPieces) -> Message:
    """In a match, whose messages must suit JSON, bytes travel as text."""
    if (data := request.get("data")) is None:  # it is only being booked for the engine's failure
        return messages.move(request["id"], True)
    in_match = type(data) is str
    try:
        reply = pieces.take(b64decode(data) if in_match else data)
    except Exception as error:
        summary = f"{error}" if type(error) is Refused else f"raised {_last_line(error)}"
        trace = "" if type(error) is Refused else _traceback(error)
        if in_match:
            print(trace, end="", file=sys.stderr)
        text = summary[:_LONGEST_SUMMARY] + ("" if in_match else f"\0{trace}")
        return messages.give_up(request["id"], text.encode(errors="replace").decode())
    if in_match:
        return messages.move(request["id"], b64encode(reply).decode())
    return messages.move(request["id"], reply)


def _last_line(error: Exception) -> str:
    return traceback.format_exception_only(error)[-1].strip().replace("\0", "")


def _traceback(error: Exception) -> str:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals.get("__package__", "") in _OURS:
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace))[-_LONGEST_TRACEBACK:]
