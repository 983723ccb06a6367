"""The real `watch` command, and a page's socket without the page."""

import json
import os
import signal
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import websocket

from tests.support import HUSHROOM


class Watching:
    def __init__(self, process):
        self.process = process
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        printed = json.loads(line)
        self.address, self.links = printed["address"], [*printed["humans"].values()]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        """As Ctrl-C does. Returns what it printed besides its links."""
        self.process.send_signal(signal.SIGINT)
        said = self.process.communicate(timeout=120)[1]
        assert self.process.returncode == 0 and "Traceback" not in said, said
        return said


@contextmanager
def watching(*arguments, cwd=None, env=None):
    """Clocks are generous, since a busy machine is no failure."""
    command = [*HUSHROOM, "watch", "--no-browser", "--json", "--startup-time", 120, *arguments]
    with subprocess.Popen(
        [*map(str, command)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
    ) as process:
        try:
            yield Watching(process)
        finally:
            process.terminate()


def fetch(address, **headers):
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc, timeout=120)) as connection:
        connection.request("GET", parts.path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


class Socket:
    def __init__(self, address, **options):
        url = f"{address.replace('http', 'ws', 1)}socket"
        self._socket = websocket.create_connection(url, 120, http_no_proxy=["*"], **options)
        self.updates = []
        """All that it has been sent, in order."""
        self.text = ""
        self._read = 0

    def send(self, kind, **order):
        self._socket.send(json.dumps({"type": kind, **order}))

    def next(self, *kinds):
        """The next update of one of these kinds."""
        while True:
            while self._read == len(self.updates):
                self.text += (batch := self._socket.recv())
                self.updates += json.loads(batch)
            self._read += 1
            if (update := self.updates[self._read - 1])["type"] in kinds:
                return update
            assert update["type"] not in ("stopped", "problem"), update["text"]

    def ending(self):
        while "outcome" not in self.next("position"):
            pass

    def of_kind(self, kind):
        return [update for update in self.updates if update["type"] == kind]
