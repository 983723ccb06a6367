"""Sandboxed Python seats that are forked from a prepared interpreter, which is far quicker."""

import contextlib
import os
import time
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from hushroom.isolation import sandbox
from hushroom.isolation.fork_server import ForkedChild, ForkServer, ServerLost
from hushroom.isolation.launch import Child, Program, seat_variables
from hushroom.isolation.sandbox import SCRATCH, Confinement
from hushroom.isolation.sandboxed import (
    BOT_FOLDER,
    BUILT,
    ENDPOINT,
    SOCKET,
    TEMPLATE,
    Sandboxed,
    environment_of,
)
from hushroom.match.conditions import Conditions
from hushroom.systems import system

FORK_VARIABLE = "HUSHROOM_FORK"
_WORKSPACE = TEMPLATE.with_name("workspace")
_BRIDGES = tuple(f"hushroom_sdk.bridge.{name}" for name in ("stdio", "tcp", "handover"))
_MODULES = ("zmq", "hushroom_sdk", *_BRIDGES, "dataclasses", "heapq")
_WITH_NUMPY = ("numpy", "numpy.random")
_FOR_SIMULATORS = {"hushroom_sdk.simulator": ("hushroom_sdk.simulator.seat",)}
_RUN_AT_START = {"sitecustomize", "usercustomize"}
_HARMLESS_OPTIONS = ("-P", "-u", "-B")
_MOST_SERVERS = 12
_NOTHING = Program("", ("python", "-m", "hushroom_sdk.fork_server.program"), Path())

_Kind = tuple[tuple[Path, ...], tuple[str, ...]]
"""What its seats may read, and which more modules it has loaded."""


def is_wanted() -> bool:
    return os.environ.get(FORK_VARIABLE, "").strip().lower() not in ("off", "0", "no", "false")


@dataclass(frozen=True)
class Forked(Sandboxed):
    """Whatever cannot be forked gets the plain start. Each worker has servers of its own."""

    _servers: dict[_Kind, ForkServer] = field(default_factory=dict, compare=False)
    _kinds: dict[Hashable, _Kind | None] = field(default_factory=dict, compare=False)
    _confinements: dict[Hashable, dict[str, Any]] = field(default_factory=dict, compare=False)
    _problems: list[str] = field(default_factory=list, compare=False)

    def prepare(self, programs: Iterable[Program]) -> None:
        wanted = {self._server_for(program) for program in programs}
        idle = [kind for kind, one in self._servers.items() if not (one.seats or one in wanted)]
        for kind in idle[: max(0, len(self._servers) - _MOST_SERVERS)]:
            self._servers.pop(kind).close()

    def start_seat(
        self, program: Program, conditions: Conditions, endpoint: str, token: str
    ) -> Child:
        if server := self._server_for(program):
            return self._fork(server, program, conditions, endpoint, token)
        return super().start_seat(program, conditions, endpoint, token)

    def clear_up(self) -> None:
        system.reap_children()  # the servers stay, and nothing outlives its sandbox

    def problem(self) -> str | None:
        """Why no seat can be forked here. It is found by trying."""
        if server := self._server(((), ())):
            server.close()
        return next(iter(self._problems), None)

    def _server_for(self, program: Program) -> ForkServer | None:
        if (key := (program.folder, program.command)) not in self._kinds:
            self._kinds[key] = self._kind_of(program)
        kind = self._kinds[key]
        return kind and self._server(kind)

    def _kind_of(self, program: Program) -> _Kind | None:
        """A fork must not find a module loaded where the bot would have got its own."""
        target = _target(program)
        if target is None or program.variables:  # a variable may bear on how Python starts
            return None
        script = program.folder / program.command[target]
        folders = [program.folder, *program.python_path]
        folders += [] if program.command[target - 1] == "-m" else [script.parent]
        own = {name for folder in folders for name in _modules_in(folder)}
        more = _WITH_NUMPY * (program.uses_numpy and "numpy" not in own)
        kind = program.reads, more + _FOR_SIMULATORS.get(program.command[target], ())
        server = None if own & _RUN_AT_START else self._server(kind)
        return kind if server and not own & (server.modules - {"__main__"}) else None

    def _server(self, kind: _Kind) -> ForkServer | None:
        if kind in self._servers and not self._servers[kind].is_running():
            self._servers.pop(kind).close()
        if kind not in self._servers and not self._problems:
            try:
                self._servers[kind] = self._start_server(*kind)
            except (OSError, ServerLost) as error:
                self._problems.append(str(error) or "the fork server ended")
        return self._servers.get(kind)

    def _start_server(self, reads: tuple[Path, ...], more: tuple[str, ...]) -> ForkServer:
        nothing = replace(_NOTHING, folder=self.shims, reads=reads)
        # A fork can mount only what the server has, and only where something already is.
        places = {SOCKET: self.root / "hosts", _WORKSPACE: self.root}
        confinement = Confinement(
            BOT_FOLDER,
            {},
            self._shown(nothing) | places,
            hidden=self.hidden,
            mount_points=(SCRATCH, BOT_FOLDER, TEMPLATE, BUILT),
        )
        server = ForkServer(
            partial(sandbox.confine, confinement=confinement),
            environment_of(nothing),
            _MODULES + more,
        )
        try:
            _expect_success(
                self._fork(server, nothing, Conditions(), f"ipc://{places[SOCKET]}", "")
            )
        except BaseException:
            server.close()
            raise
        return server

    def _fork(
        self,
        server: ForkServer,
        program: Program,
        conditions: Conditions,
        endpoint: str,
        token: str,
    ) -> Child:
        if (key := (program.folder, program.reads, conditions)) not in self._confinements:
            self._confinements[key] = self._confinement(program, conditions)
        shared = self._confinements[key]
        readable = shared["readable"] | {str(SOCKET): f"{_WORKSPACE}/{os.path.basename(endpoint)}"}
        order = {
            "confinement": shared | {"readable": readable},
            "program": {
                "template": str(TEMPLATE),
                "folder": str(BOT_FOLDER),
                "variables": environment_of(program) | seat_variables(conditions, ENDPOINT, token),
                "libraries": [*map(str, program.python_path)],
                "command": program.words(),
                "target": _target(program),
            },
        }
        return ForkedChild(
            server, order, (SCRATCH, BOT_FOLDER), self._template(program.folder).size
        )

    def _confinement(self, program: Program, conditions: Conditions) -> dict[str, Any]:
        """The plain start's, less what the server has mounted already and the seat's socket."""
        seat = self._seat_confinement(program, conditions, f"ipc://{self.root}")
        own = sandbox.in_memory(seat)
        covered = [path for path in sandbox.shown_apart(seat) if any(map(path.is_relative_to, own))]
        readable = {path: path for path in covered} | {
            place: _WORKSPACE / seat.readable[place].relative_to(self.root)
            for place in (TEMPLATE, BUILT)
        }
        return {
            "in_memory": {str(folder): size for folder, size in own.items()},
            "readable": {str(place): str(source) for place, source in readable.items()},
            "workspace": str(_WORKSPACE),
            "user": (os.getuid(), os.getgid()),
            "max_threads": seat.max_threads if sandbox.kernel_counts_processes() else None,
        }


def _target(program: Program) -> int | None:
    """Where its command names a script or a module, if that is all it asks of our Python."""
    command = program.command
    if command[0] not in ("python", "python3") or any("\0" in word for word in command):
        return None
    for place, word in enumerate(command[1:], 1):
        if word == "-m":
            return place + 1 if command[place + 1 :] else None
        if word not in _HARMLESS_OPTIONS:
            is_own = word.endswith(".py") and word[0] not in "-/" and ".." not in word
            return place if is_own and os.path.isfile(program.folder / word) else None
    return None


def _modules_in(folder: Path) -> list[str]:
    with contextlib.suppress(OSError):
        names = [name.partition(".") for name in os.listdir(folder)]
        return [stem for stem, dot, end in names if not dot or end.endswith(("py", "pyc", "so"))]
    return []


def _expect_success(child: Child) -> None:
    try:
        printed = child.output.read()
        while child.status() is None:
            time.sleep(0.001)
        if child.status():
            raise OSError(f"a trial seat {child.ending()}: {printed.decode(errors='replace')}")
    finally:
        child.kill(())
        child.close()
