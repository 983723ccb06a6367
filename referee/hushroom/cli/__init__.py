"""The command line. `app.py` lists the commands, and each has a module of its own."""

import errno
import os
import signal
import sys

from hushroom.errors import HushroomError
from hushroom.text import printable

_INTERRUPTED = 130


def main() -> None:
    # A shell starts its background jobs with SIGINT ignored, and Python would leave it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        from hushroom.cli.app import app  # here, so that Ctrl-C is handled while it loads

        try:
            app(prog_name="hushroom")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except HushroomError as error:
        print(printable(f"hushroom: {error}"), file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # exiting flushes it again
        sys.exit(1 if error.errno == errno.EPIPE else printable(f"hushroom: {_explain(error)}"))


def _explain(error: OSError) -> str:
    text = (
        f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    )
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{text} The disk is full. Free some space, and run the same command again."
    return text
