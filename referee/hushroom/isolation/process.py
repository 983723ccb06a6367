"""A seat's running program, and the limits on it."""

import contextlib
import os
import tempfile
from pathlib import Path

from hushroom.isolation import disk, launch, sandbox
from hushroom.isolation.clock import FairClock, WallClock
from hushroom.isolation.janitor import remove_folder
from hushroom.isolation.launch import Program
from hushroom.isolation.output import Log
from hushroom.isolation.runtime import MEMORY_VARIABLE
from hushroom.isolation.tree import LinuxTree, ProcessTree, Survey, can_measure_waiting
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import MEGABYTE, THREADS_PER_PROCESS, Conditions
from hushroom.wire.poller import Poller
from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE

_SOCKET = Path("/run/hushroom/seat")
_FREE_NS_PER_MOVE = 1_000_000  # every bot runs on a little after it replies


class BotProcess:
    def __init__(
        self,
        program: Program,
        workspace: Workspace,
        conditions: Conditions,
        socket: Path,
        token: str,
        log: Log,
        poller: Poller,
    ) -> None:
        self._workspace, self._conditions, self._log, self._poller = (
            workspace,
            conditions,
            log,
            poller,
        )
        self._scratch = None if workspace.sandboxed else Path(tempfile.mkdtemp(dir=workspace.root))
        self._scratch_descriptor: int | None = None
        confinement = sandbox.Confinement(
            launch.BOT_FOLDER,
            # Room to go past the limit, so that going past it can be seen.
            scratch_bytes=(conditions.scratch_mb + 1) * MEGABYTE,
            readable={_SOCKET: socket},
            max_threads=2 * THREADS_PER_PROCESS * conditions.max_processes,
        )
        variables = {
            ENDPOINT_VARIABLE: f"ipc://{_SOCKET if workspace.sandboxed else socket}",
            TOKEN_VARIABLE: token,
            MEMORY_VARIABLE: str(conditions.memory_mb),
        }
        self._child = launch.launch(program, workspace, confinement, variables, self._scratch)
        assert self._child.stdout is not None
        self._output = self._child.stdout
        os.set_blocking(self._output.fileno(), False)
        poller.watch(self._output.fileno(), self._read_output)
        wrappers = sandbox.WRAPPER_PROCESSES if workspace.sandboxed else 0
        fair = can_measure_waiting()
        self.tree = (LinuxTree if fair else ProcessTree)(self._child.pid, wrappers)
        self.clock = (FairClock if fair else WallClock)(self.tree)
        self._printed_before = 0
        self._out_of_turn_before = 0

    def connected(self) -> None:
        """The bot is up, so its sandbox is whole."""
        self.tree.survey()
        self.tree.forks = False  # a launcher script's children don't count
        for pid in self.tree.pids[1:] if self._workspace.sandboxed else ():
            with contextlib.suppress(OSError):
                # Held open, so that a bot that dies of a full scratch space is told so.
                self._scratch_descriptor = os.open(f"/proc/{pid}/root{sandbox.SCRATCH}", os.O_PATH)
                break

    def new_game(self) -> None:
        if not self._printed_too_much():
            self._printed_before = self._log.size
        self._out_of_turn_before = self.tree.cpu_ns() - self.clock.in_turn_cpu

    def exit(self) -> str | None:
        """How it ended, if it has."""
        status = self._child.poll()
        if status is None:
            return None
        return launch.describe_exit(status, sandboxed=self._workspace.sandboxed)

    def excess(self, survey: Survey) -> str | None:
        """The limit that it is past, in words."""
        limits = self._conditions
        most_threads = THREADS_PER_PROCESS * limits.max_processes
        memory = limits.memory_mb * MEGABYTE
        if survey.processes > limits.max_processes:
            return f"ran more than the limit of {limits.max_processes} processes"
        if survey.threads > most_threads:
            return f"ran more than the limit of {most_threads} threads"
        too_resident = survey.memory > memory and self.tree.unshared_memory() > memory
        if too_resident or self.tree.nameless_files() > memory:
            return f"used more than the limit of {limits.memory_mb} MB of memory"
        if self._printed_too_much():
            return f"printed more than the limit of {limits.output_mb} MB in one game"
        if self._scratch_used() > limits.scratch_mb * MEGABYTE:
            return f"wrote more than the limit of {limits.scratch_mb} MB of files"
        return None

    def excess_out_of_turn(self, survey: Survey, moves: int) -> str | None:
        """Only for a seat with no request pending."""
        used = survey.cpu_ns - self.clock.in_turn_cpu - self._out_of_turn_before
        budget = self._conditions.out_of_turn_time
        if used > budget * 1e9 + moves * _FREE_NS_PER_MOVE:
            return f"computed out of turn for more than the limit of {budget:g} s in one game"
        return None

    def kill(self) -> None:
        if self._child.returncode is None:
            self.tree.survey()
        launch.kill(self._child, self.tree.pids if self._child.returncode is None else ())
        while self._read_output():
            pass
        self._poller.forget(self._output.fileno())
        self._output.close()
        self._log.close()
        if self._scratch_descriptor is not None:
            os.close(self._scratch_descriptor)
        if self._scratch is not None:
            remove_folder(str(self._scratch))

    def _read_output(self) -> bool:
        data = self._output.read(65536)
        if data:
            self._log.add(data)
        if data == b"" or self._printed_too_much():
            self._poller.forget(self._output.fileno())
            return False
        return bool(data)

    def _printed_too_much(self) -> bool:
        return self._log.size - self._printed_before > self._conditions.output_mb * MEGABYTE

    def _scratch_used(self) -> int:
        if self._scratch_descriptor is not None:
            return disk.used_by_file_system(self._scratch_descriptor)
        return disk.used_by_folder(self._scratch) if self._scratch else 0
