"""How a bot that is launched by hand reaches its seat. It stays the same from game to game."""

import json
import re
import secrets
import socket
import sys
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import NamedTuple

from hushroom.errors import HushroomError, InputError
from hushroom.systems import system
from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE

_ADDRESS = re.compile(r"(?P<host>[\w.-]*)(?::(?P<port>[0-9]{0,5}))?")
_EVERY_ADDRESS = "0.0.0.0"
_LAST_PORT = 65_535
_CLOSING_SECONDS = 3


class Address(NamedTuple):
    host: str
    port: int
    """0 is any that is free."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        match = _ADDRESS.fullmatch(f":{text}" if text.isdecimal() else text)
        if not match or int(match["port"] or 0) > _LAST_PORT:
            raise InputError(
                f"--listen is {text!r}, but it should be HOST, :PORT or HOST:PORT, with a port "
                f"up to {_LAST_PORT}. For example: --listen :5555"
            )
        return cls(match["host"] or "127.0.0.1", int(match["port"] or 0))

    def endpoint(self) -> str:
        """What a bot connects to."""
        host = socket.gethostname() if self.host == _EVERY_ADDRESS else self.host
        return f"tcp://{host}:{self.port}"


class Door:
    """With an address, it lets in a bot from anywhere, through a gateway process."""

    def __init__(self, folder: Path, address: Address | None, number: int) -> None:
        """`number` counts a table's doors from 0."""
        self.port = system.Port(folder)
        self.token = secrets.token_hex(16)
        self.variables = {ENDPOINT_VARIABLE: self.port.endpoint, TOKEN_VARIABLE: self.token}
        self._gateway: Popen[str] | None = None
        self._keys: dict[str, str] = {}
        if address:
            self._address = address._replace(port=address.port and address.port + number)
            if self._address.port > _LAST_PORT:
                raise InputError("Each seat takes the next port, so give --listen a lower one.")
            self._start_gateway()

    def keep_open(self) -> None:
        """Called while the seat waits for a bot."""
        if self._gateway and self._gateway.poll() is not None:
            self._stop_gateway()
            self._start_gateway()

    def close(self) -> None:
        """Called once the seat has been sent its last message."""
        self._stop_gateway()
        self.port.close()

    def _stop_gateway(self) -> None:
        if self._gateway:
            try:
                self._gateway.communicate(timeout=_CLOSING_SECONDS)
            except TimeoutExpired:
                self._gateway.kill()
                self._gateway.communicate()

    def _start_gateway(self) -> None:
        command = [sys.executable, "-P", "-m", "hushroom.wire.gateway"]
        self._gateway = gateway = Popen(command, stdin=PIPE, stdout=PIPE, text=True)
        assert gateway.stdin and gateway.stdout
        settings = {"seat": self.port.endpoint, "keys": self._keys, **self._address._asdict()}
        print(json.dumps(settings), file=gateway.stdin, flush=True)  # anybody can read arguments
        if not (line := gateway.stdout.readline()):
            raise HushroomError("A seat's gateway did not start. Reinstall pyzmq.")
        answer = json.loads(line)
        if "error" in answer:
            host, port = self._address
            raise InputError(
                f"Cannot listen on {host}:{port}: {answer['error']}. "
                "Give --listen an address of this machine, and a port that is free."
            )
        self._keys, self._address = answer["keys"], self._address._replace(port=answer["port"])
        self.variables[ENDPOINT_VARIABLE] = self._address.endpoint()
        for name in ("server", "public", "secret"):
            self.variables[f"HUSHROOM_CURVE_{name.upper()}_KEY"] = self._keys[name]
