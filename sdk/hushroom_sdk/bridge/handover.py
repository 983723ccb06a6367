"""Connects to the referee, and becomes the bot. No bridge stays beside it."""

import os
import signal
import socket
import sys
from collections.abc import Sequence
from typing import NoReturn

from hushroom_protocol import ENDPOINT_VARIABLE
from hushroom_sdk.bridge.child import cannot_start


def become(command: Sequence[str]) -> NoReturn:
    scheme, _, path = os.environ.get(ENDPOINT_VARIABLE, "").partition("://")
    if sys.platform == "win32" or scheme != "ipc":
        sys.exit("Only a seat that the referee starts is handed its socket. Use `stdio` here.")
    with socket.socket(socket.AF_UNIX) as referee:
        referee.connect(path)
        os.dup2(referee.fileno(), 0)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], [*command], os.environ | {"HUSHROOM_CONNECTED": "1"})
    except OSError as error:
        cannot_start(command, error)
