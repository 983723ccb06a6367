"""As it loads, it leaves its mark wherever a fork might share it. Then it prints whose it finds.

With the argument `control` it forks after loading, so that its child must find every mark.
"""

import fcntl
import json
import mmap
import os
import re
import sys
from pathlib import Path

import msgpack

from hushroom_sdk.connection import connect

TOKEN = os.environ["HUSHROOM_TOKEN"]
# Had the team been loaded once for all its seats, these would be made once.
mapping = vars(msgpack).setdefault("mapping", mmap.mmap(-1, 4096))
pipe = vars(msgpack).setdefault("pipe", os.pipe2(os.O_NONBLOCK))
marks = vars(msgpack).setdefault("marks", [])
terminal = os.openpty()


def leave(mark):
    mapping.seek(mapping.find(b"\0", 0))
    mapping.write(mark.encode() + b" ")
    os.write(pipe[1], mark.encode() + b" ")
    marks.append(mark)
    for folder in ("/tmp", "/dev/shm", "."):
        Path(folder, f"mark-{mark}").touch()


def tokens_in_memory():
    found = set()
    with open("/proc/self/mem", "rb", buffering=0) as memory:
        for line in Path("/proc/self/maps").read_text().splitlines():
            if line.split()[1] == "rw-p":
                start, end = (int(address, 16) for address in line.split()[0].split("-"))
                data = os.pread(memory.fileno(), end - start, start)
                found |= {*re.findall(rb"HUSHROOM_TOKEN=?[\0-\xff]{0,5}?([0-9a-f]{32})", data)}
    return [token.decode() for token in found]


def others(own):
    found = {
        "a mapping": mapping[:].rstrip(b"\0").decode().split(),
        "a descriptor": os.read(pipe[0], 4096).decode().split(),
        "a module's state": marks,
        "a file": [p.name[5:] for f in ("/tmp", "/dev/shm", ".") for p in Path(f).glob("mark-*")],
        "memory": tokens_in_memory(),
    }
    return {channel: bool(set(seen) - {own}) for channel, seen in found.items()} | {
        "a terminal": len(os.listdir("/dev/pts")) > 2,
        "the flags of its input": flagged,
    }


def flag_input():
    before = fcntl.fcntl(0, fcntl.F_GETFL)
    fcntl.fcntl(0, fcntl.F_SETFL, before | os.O_APPEND)
    return bool(before & os.O_APPEND)


flagged = flag_input()
leave(TOKEN)
if sys.argv[1:] == ["control"] and os.fork() == 0:
    terminal, flagged = os.openpty(), flag_input()
    leave("child")
    print(json.dumps(others("child")))
    os._exit(0)
if sys.argv[1:]:
    os.wait()
link = connect("sharer")
link.recv()  # by now the whole room has loaded
if not sys.argv[1:]:
    print(json.dumps(others(TOKEN)))
