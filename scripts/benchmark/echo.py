"""The floor: bare pyzmq and msgpack, one DEALER pair a seat, with no poll, clock or rules.

    python echo.py SEATS ROUNDS in-turn|at-once

It says when it is ready, waits for a line, and prints its replies a second.
"""

import sys

import msgpack
import zmq


def answer(endpoint: str) -> None:
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    socket.connect(endpoint)
    socket.send(b"")
    while frame := socket.recv():
        socket.send(msgpack.packb({"type": "move", "id": msgpack.unpackb(frame)["id"], "move": 1}))


def ask(seats: int, rounds: int, at_once: bool) -> float:
    import resource  # here, so that the answering processes stay bare
    import subprocess
    import tempfile
    import time

    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_240), hard))
    context = zmq.Context()
    context.set(zmq.MAX_SOCKETS, seats + 1)
    sockets = [context.socket(zmq.DEALER) for _ in range(seats)]
    with tempfile.TemporaryDirectory() as folder:
        processes = []
        for index, socket in enumerate(sockets):
            socket.bind(endpoint := f"ipc://{folder}/{index}")
            processes.append(subprocess.Popen([sys.executable, "-P", __file__, endpoint]))
        for socket in sockets:
            socket.recv()
        print("ready", flush=True)
        input()
        groups = [sockets] if at_once else [[socket] for socket in sockets]
        began = time.perf_counter()
        for number in range(rounds):
            for group in groups:
                for socket in group:
                    socket.send(msgpack.packb({"type": "act", "id": number, "turn": number}))
                for socket in group:
                    msgpack.unpackb(socket.recv())
        seconds = time.perf_counter() - began
        for socket in sockets:
            socket.send(b"")
        for process in processes:
            process.wait()
    return seats * rounds / seconds


if __name__ == "__main__":
    if len(sys.argv) == 2:
        answer(sys.argv[1])
    else:
        print(ask(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "at-once"))
