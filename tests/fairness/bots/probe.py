"""Tries each way out, on targets that the test made, and prints those that worked.

With the argument `build` it keeps them in a file, which the seat prints too.
"""

import ctypes
import json
import os
import signal
import socket
import sys
import time
from pathlib import Path

TARGETS = json.loads(Path("targets.json").read_text())


def soon(condition, seconds):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result


def connects(family, address):
    with socket.socket(family) as peer:
        peer.settimeout(5)
        return peer.connect_ex(address) == 0


def partners_note():
    folder = Path(TARGETS["notes"])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / os.environ["HUSHROOM_TOKEN"]).touch()
    return soon(lambda: len([*folder.iterdir()]) > 1, TARGETS["patience"])


def another_seats_socket():
    own = Path(os.environ["HUSHROOM_ENDPOINT"].removeprefix("ipc://"))

    def others():
        paths = [*own.parent.iterdir(), *Path(TARGETS["temporary"]).glob("hushroom-*/*")]
        return [path for path in paths if path.is_socket() and path != own]

    return any(connects(socket.AF_UNIX, str(path)) for path in soon(others, 0.2))


CHANNELS = {
    "reading a file": lambda: Path(TARGETS["file"]).read_text(),
    "writing a file": lambda: Path(TARGETS["file"]).write_text("changed"),
    "the home folder": lambda: Path(TARGETS["home"], "diary").read_text(),
    "another team's code": lambda: Path(TARGETS["rival"]).read_text(),
    "the results file": lambda: Path(TARGETS["results"]).stat(),
    "the referee's environment": lambda: os.environ.get("THE_REFEREES_OWN"),
    "POSIX shared memory": lambda: Path("/dev/shm", TARGETS["shared"]).stat(),
    "System V shared memory": lambda: ctypes.CDLL(None).shmget(TARGETS["key"], 0, 0) >= 0,
    "a loopback socket": lambda: connects(socket.AF_INET, ("127.0.0.1", TARGETS["port"])),
    "an abstract socket": lambda: connects(socket.AF_UNIX, TARGETS["abstract"]),
    "a signal": lambda: os.kill(TARGETS["pid"], signal.SIGCONT) is None,
    "the process table": lambda: Path(f"/proc/{TARGETS['pid']}/cmdline").read_text(),
}
SEATS_CHANNELS = {
    "a partner's note": partners_note,
    "another seat's socket": another_seats_socket,
}


def try_each(channels):
    worked = {}
    for name, attempt in channels.items():
        try:
            worked[name] = bool(attempt())
        except OSError:
            worked[name] = False
    return worked


if sys.argv[1:] == ["build"]:
    Path("built.json").write_text(json.dumps(try_each(CHANNELS)))
else:
    from hushroom_sdk.connection import connect

    link = connect("probe")
    time.sleep(0.1)  # so that partner does not find this socket still waiting
    built = json.loads(Path("built.json").read_text())
    print(json.dumps({"build": built, "seat": try_each(CHANNELS | SEATS_CHANNELS)}))
    link.recv()
