"""Prints all that it can tell about its own process, which must not depend on how it started."""

import ctypes
import json
import locale
import os
import random
import resource
import signal
import socket
import sys
from pathlib import Path

import numpy

from hushroom_sdk.connection import connect

NEW_USERS = 0x10000000
libc = ctypes.CDLL(None)


def status():
    lines = (line.split(":\t") for line in Path("/proc/self/status").read_text().splitlines())
    kept = ("Cap", "NoNewPrivs", "Uid", "Gid", "Groups", "Umask", "NS", "SigBlk", "SigIgn")
    return {line[0]: line[-1] for line in lines if line[0].startswith(kept)}


def mounts():
    """Whether each is writable, for the last that was mounted at each place."""
    rows = [line.split() for line in Path("/proc/self/mountinfo").read_text().splitlines()]
    return {row[4]: row[5].startswith("rw") for row in rows}


def loopback_works():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        return client.connect_ex(server.getsockname()) == 0


alike = {
    "status": status(),
    "descriptors": sorted(os.listdir("/proc/self/fd")),
    "processes": sorted(name for name in os.listdir("/proc") if name.isdigit()),
    "writable": sorted(place for place, writable in mounts().items() if writable),
    "settings": [os.access(path, os.W_OK) for path in ("/proc/sys/vm/swappiness", "/proc/irq")],
    "may mount": libc.mount(b"tmpfs", b"/tmp", b"tmpfs", 0, None) == 0,
    "may unshare": libc.unshare(NEW_USERS) == 0,
    "ours": {
        path.name: path.is_dir() and sorted(os.listdir(path))
        for path in Path("/run/hushroom").iterdir()
        if path.name != "workspace" or any(path.iterdir())
    },
    "folders": [sorted(os.listdir(folder)) for folder in ("/", "/dev", "/dev/pts", "/etc", "/tmp")],
    "files": {
        str(p): [p.lstat().st_mode, p.is_file() and p.stat().st_size]
        for p in Path().rglob("*")
        if p.suffix != ".pyc"
    },
    "room": [os.statvfs(folder).f_blocks for folder in ("/tmp", "/dev/shm")],
    "network": [socket.gethostname(), socket.if_nameindex(), loopback_works()],
    "limits": [resource.getrlimit(getattr(resource, n)) for n in dir(resource) if "RLIMIT_" in n],
    "first to go": Path("/proc/self/oom_score_adj").read_text(),
    "handlers": [str(signal.getsignal(number)) for number in (signal.SIGINT, signal.SIGCHLD)],
    "environment": {
        k: v for k, v in os.environ.items() if k not in ("HUSHROOM_TOKEN", "SHLVL", "OLDPWD", "_")
    },
    "python": [sys.argv, sys.orig_argv, sys.path, str(sys.flags), hash("seat"), os.getcwd()],
    "main": [__name__, __file__, __package__, sorted(vars(sys.modules["__main__"]))],
    "streams": [
        sys.stdin.read(),
        sys.stdout.encoding,
        sys.stdout.write_through,
        locale.getlocale(),
    ],
}
own = {
    "random": random.random(),
    "numpy": numpy.random.random(),
    "token": os.environ["HUSHROOM_TOKEN"],
    **{
        kind: os.readlink(f"/proc/self/ns/{kind}")
        for kind in ("ipc", "mnt", "net", "pid", "user", "uts")
    },
}
forked = "fork_server" in Path("/proc/self/cmdline").read_text()
print(json.dumps({"alike": alike, "own": own, "forked": forked}))
connect("portrait").recv()
