"""The command line. `app.py` lists the commands, and each has a module of its own."""

import errno
import gc
import io
import os
import signal
import sys
from typing import Any

from hushroom.errors import HushroomError
from hushroom.systems import system
from hushroom.text import printable

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # loading the libraries makes many, and no garbage


def main() -> None:
    # A shell starts its background jobs with SIGINT ignored, and Python would leave it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.stdout, sys.stderr = _unbreakable(sys.stdout), _unbreakable(sys.stderr)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy spins a thread on every core
    try:
        from hushroom.cli.app import app  # here, so that Ctrl-C is handled while it loads

        try:
            app(prog_name="hushroom")
        finally:
            gc.freeze()  # so that exiting does not search all of memory for garbage
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except HushroomError as error:
        print(printable(f"hushroom: {error}"), file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # exiting flushes it again
        sys.exit(printable(f"hushroom: {_explain(error)}"))
    except Exception as error:
        from hushroom.games.mistakes import mistake_behind
        from hushroom.match.replay import DoesNotFit

        if isinstance(error, DoesNotFit):
            sys.exit(
                f"hushroom: A stored game cannot be replayed: {error}. If the game's rules have "
                "changed, install it as it was. `hushroom audit` lists every such game."
            )
        if not (mistake := mistake_behind(error)):
            raise
        sys.exit(printable(f"hushroom: {mistake}"))


class _Outlet(io.FileIO):
    """A reader that leaves, as `head` does, is no reason to stop a competition."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in system.READER_LEFT:
                raise
            return len(data)


def _unbreakable(stream: Any) -> Any:
    if stream.isatty():  # a Windows console takes text, and not bytes
        stream.reconfigure(errors="backslashreplace")
        return stream
    outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
    by_line = stream.line_buffering or stream.write_through
    encoding = system.OUTPUT_ENCODING or stream.encoding
    return io.TextIOWrapper(outlet, encoding, "backslashreplace", "\n", line_buffering=by_line)


def _explain(error: OSError) -> str:
    text = (
        f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    )
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{text} The disk is full. Free some space, and run the same command again."
    return text
