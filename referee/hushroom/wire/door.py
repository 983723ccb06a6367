"""How a bot that is launched by hand reaches its seat. It stays the same from game to game."""

import json
import re
import secrets
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from hushroom.errors import HushroomError, InputError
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
    """For a bot on this machine."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / secrets.token_hex(8)
        self.token = secrets.token_hex(16)

    def variables(self) -> dict[str, str]:
        return {ENDPOINT_VARIABLE: f"ipc://{self.path}", TOKEN_VARIABLE: self.token}

    def keep_open(self) -> None:
        """Called while the seat waits for a bot."""

    def close(self) -> None:
        """Called once the seat has been sent its last message."""


class RemoteDoor(Door):
    """For a bot anywhere, through a gateway process."""

    def __init__(self, folder: Path, address: Address) -> None:
        super().__init__(folder)
        if address.port > _LAST_PORT:
            raise InputError("Each seat takes the next port, so give --listen a lower one.")
        self._address = address
        self._keys: dict[str, str] = {}
        self._gateway = self._start_gateway()

    def variables(self) -> dict[str, str]:
        names = ("server", "public", "secret")
        keys = {f"HUSHROOM_CURVE_{name.upper()}_KEY": self._keys[name] for name in names}
        return super().variables() | {ENDPOINT_VARIABLE: self._address.endpoint()} | keys

    def keep_open(self) -> None:
        if self._gateway.poll() is not None:
            self.close()
            self._gateway = self._start_gateway()

    def close(self) -> None:
        try:
            self._gateway.communicate(timeout=_CLOSING_SECONDS)
        except subprocess.TimeoutExpired:
            self._gateway.kill()
            self._gateway.communicate()

    def _start_gateway(self) -> "subprocess.Popen[str]":
        command = [sys.executable, "-P", "-m", "hushroom.wire.gateway"]
        gateway = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert gateway.stdin and gateway.stdout
        settings = {"path": str(self.path), "keys": self._keys, **self._address._asdict()}
        print(json.dumps(settings), file=gateway.stdin, flush=True)  # anybody can read arguments
        line = gateway.stdout.readline()
        if not line:
            raise HushroomError("A seat's gateway did not start. Reinstall pyzmq.")
        answer = json.loads(line)
        if "error" in answer:
            host, port = self._address
            raise InputError(
                f"Cannot listen on {host}:{port}: {answer['error']}. "
                "Give --listen an address of this machine, and a port that is free."
            )
        self._keys, self._address = answer["keys"], self._address._replace(port=answer["port"])
        return gateway
