"""python -m hushroom_sdk.fork_server CONTROL MODULE...

It loads the modules, and then forks a seat for each socket that arrives on the descriptor CONTROL.
Only the fork reads from that socket, so the server never holds a token, a team's name or an exit
status, and has none to hand down.
"""

import ctypes
import gc
import importlib
import marshal
import os
import signal
import socket
import sys
from typing import Any

from hushroom_sdk.fork_server import confine, program


def serve(control: socket.socket) -> socket.socket:
    """Returns only in a fork, which is the first process of a new PID namespace."""
    own_pids = os.open("/proc/self/ns/pid", os.O_RDONLY)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        try:
            confine.call(confine.libc.unshare, confine.NEW_PIDS)
            if _fork() == 0:
                control.detach()
                return socket.socket(fileno=descriptors[0])
        except OSError as error:
            os.write(descriptors[0], f"!{error}".encode())
        confine.call(confine.libc.setns, own_pids, confine.NEW_PIDS)
        os.close(descriptors[0])
    os._exit(0)


def become_a_seat(referee: socket.socket) -> dict[str, Any]:
    """Returns only in the bot's process. This one stays as its init, and reports its end."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # an init gets only signals that it handles
        os.setsid()
        referee.send(b"+")  # the kernel adds our process id, as the referee knows it
        data, [output], _, _ = socket.recv_fds(referee, 65536, 1)
        while more := referee.recv(65536):
            data += more
        order: dict[str, Any] = marshal.loads(data)
        confine.enter(**order["confinement"])
        _keep_only(referee.fileno(), output)
        confine.allow_tracing(False)  # or the bot could speak to the referee in our name
        if (bot := os.fork()) == 0:
            referee.close()
            confine.allow_tracing(True)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            return order
    except BaseException as error:
        referee.send(f"!{error}".encode())
        os._exit(1)
    try:
        os.closerange(0, 3)
        while (ended := os.wait())[0] != bot:
            pass
        referee.send(b"%d" % os.waitstatus_to_exitcode(ended[1]))
        os.kill(-1, signal.SIGKILL)
    finally:
        # Until the referee kills it, it keeps its process id and the scratch space to be measured.
        while True:
            signal.pause()


def _fork() -> int:
    """Without Python's handlers, which the bot's own fork runs, and which copy many pages."""
    pid: int = confine.libc.fork()
    if pid < 0:
        raise OSError(ctypes.get_errno(), f"fork: {os.strerror(ctypes.get_errno())}")
    return pid


def _keep_only(referee: int, output: int) -> None:
    # Even /dev/null is opened again: forks would share the old one's flags and locks.
    for number, descriptor in enumerate((os.open(os.devnull, os.O_RDWR), output, output)):
        os.dup2(descriptor, number)
    os.closerange(3, referee)
    os.closerange(referee + 1, _past_descriptors)


def _load(modules: list[str]) -> None:
    for name in modules:
        importlib.import_module(name)
    with open("/proc/self/maps") as maps:
        shared = [line for line in maps if line.split()[1] in ("rw-s", "rwxs")]
    if shared or len(os.listdir("/proc/self/task")) > 1:
        sys.exit("this Python starts a thread or maps shared memory as it loads")
    gc.collect()
    gc.freeze()  # a collection would write to every page that the forks share
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


if __name__ == "__main__":
    _control = socket.socket(fileno=int(sys.argv[1]))
    _load(sys.argv[2:])
    _past_descriptors = max(map(int, os.listdir("/proc/self/fd"))) + 16
    _control.send(" ".join({name.partition(".")[0] for name in sys.modules}).encode())
    program.run(**become_a_seat(serve(_control))["program"])
