"""What the SDK tells a bot's author of its own accord."""

import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import zmq

_SET_BY_THE_REFEREE = "HUSHROOM_MEMORY_MB"
_PATIENCE_MS = 2000
_MOST_FRAMES = 5


def show_where_time_runs_out() -> None:
    """The referee sends SIGURG then, which a program that does not ask for it never notices."""
    with suppress(ValueError):  # not the main thread
        if hasattr(signal, "SIGURG") and signal.getsignal(signal.SIGURG) == signal.SIG_DFL:
            signal.signal(signal.SIGURG, _show_stack)


def connect(socket: "zmq.Socket[bytes]", endpoint: str) -> None:
    """ZeroMQ tries for ever in silence, so a bot that was launched by hand says how it goes."""
    if _SET_BY_THE_REFEREE in os.environ:
        socket.connect(endpoint)
        return
    import zmq

    if sys.stderr.isatty():  # a script that reads it wants only bad news
        print(f"hushroom: connecting to {endpoint}", file=sys.stderr)
    with socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED) as handshakes:
        socket.connect(endpoint)
        if not handshakes.poll(_PATIENCE_MS):
            print(
                f"hushroom: still connecting to {endpoint}, but nobody answers. Start the referee "
                "first, and use the variables that it prints, which are new each time.",
                file=sys.stderr,
            )
        socket.disable_monitor()


def _show_stack(_: int, frame: FrameType | None) -> None:
    import traceback

    stack, sdk = traceback.extract_stack(frame), os.path.dirname(__file__)
    calls = [at for at, each in enumerate(stack) if each.filename == f"{sdk}/session.py"]
    own = [each for each in stack[calls[0] :] if not each.filename.startswith(sdk)] if calls else []
    if own:
        lines = "".join(traceback.format_list(own[-_MOST_FRAMES:]))
        # Not `print`, which the bot may be in the middle of.
        os.write(2, f"hushroom: its time ran out here:\n{lines}".encode(errors="replace"))
