"""A stand-in for the referee that sends exactly what a test tells it to."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress

import msgpack
import zmq

from tests.support import ROOT

TOKEN = "5f1c9a"
VECTORS = {
    vector["name"]: vector
    for vector in json.loads((ROOT / "protocol/hushroom_protocol/vectors.json").read_text())[
        "valid"
    ]
}


def bridged(transport, command):
    return [sys.executable, "-m", "hushroom_sdk.bridge", transport, "--", *command]


class Wire:
    def __init__(self, socket, process, log):
        self.socket = socket
        self.process = process
        self._log = log
        self._bot = None

    def receive_frame(self):
        assert self.socket.poll(60_000), f"the bot sent nothing. Its log:\n{self.log()}"
        self._bot, frame = self.socket.recv_multipart()
        return frame

    def receive(self):
        return msgpack.unpackb(self.receive_frame())

    def send(self, *messages):
        """Each is a message, or the name of a vector."""
        for message in messages:
            named = isinstance(message, str)
            frame = bytes.fromhex(VECTORS[message]["hex"]) if named else msgpack.packb(message)
            self.socket.send_multipart([self._bot, frame])

    def log(self):
        return self._log.read_text()

    def status(self):
        return self.process.wait(60)


@contextmanager
def wire_to(command, folder, *, curve=False):
    environment = {**os.environ, "HUSHROOM_TOKEN": TOKEN}
    environment.pop("PYTHONUNBUFFERED", None)
    log = folder / "seat.log"
    with (
        zmq.Context() as context,
        context.socket(zmq.ROUTER) as socket,
        log.open("w") as output,
        tempfile.TemporaryDirectory(dir="/tmp") as short,
    ):
        socket.linger = 0
        if curve:
            environment |= _encrypt(socket)
        handed_over = command[:4] == bridged("socket", [])[:4]
        socket.bind(f"ipc://{short}/seat" if handed_over else "tcp://127.0.0.1:*")
        environment["HUSHROOM_ENDPOINT"] = socket.last_endpoint.decode()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
        )
        try:
            yield Wire(socket, process, log)
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _encrypt(socket):
    server_key, socket.curve_secretkey = zmq.curve_keypair()
    socket.curve_server = True
    keys = zip(("SERVER", "PUBLIC", "SECRET"), (server_key, *zmq.curve_keypair()), strict=True)
    return {f"HUSHROOM_CURVE_{name}_KEY": key.decode() for name, key in keys}
