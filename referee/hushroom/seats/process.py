"""A seat whose bot the referee launches, confines and holds to its limits."""

import errno
import secrets
import time
from contextlib import ExitStack

from hushroom.isolation.clock import FairClock, WallClock, table_time
from hushroom.isolation.launch import Child, Program
from hushroom.isolation.limits import Limits
from hushroom.isolation.output import Log
from hushroom.isolation.tree import ProcessTree, Survey, can_measure_waiting
from hushroom.isolation.workspace import Workspace
from hushroom.isolation.written import Keeper
from hushroom.match.seat import Answer, Failure
from hushroom.seats.table import for_player
from hushroom.seats.watch import Watch
from hushroom.seats.wired import WiredSeat
from hushroom.systems import system
from hushroom.wire.guarded_link import GuardedLink
from hushroom.wire.link import Link
from hushroom_protocol import Message, Move

_EXIT_PATIENCE_NS = 500_000_000
_END_PATIENCE_NS = 100_000_000
_BETWEEN_LIMITS_NS = 50_000_000  # a slow move's clock is read far more often
_UNRUNNABLE = (errno.ENOENT, errno.EACCES, errno.ENOEXEC)


class ProcessSeat(WiredSeat):
    def __init__(
        self, watch: Watch, workspace: Workspace, program: Program, log: Log, keeper: Keeper | None
    ) -> None:
        token, conditions = secrets.token_hex(16), watch.conditions
        port = system.Port(workspace.root)
        parts = port, watch.poller, self._read_inbox
        link = Link(*parts) if port.is_private else GuardedLink(*parts, token)
        super().__init__(watch, token, link)
        self._program, self._log = program, log
        self._keeper, self._on_close = keeper, ExitStack()
        self.moment = "launch"
        """When in its game the bot printed what is being read."""
        self._has_ended_a_game = False
        self._limits_due = 0
        self._hung_up_at: int | None = None
        self._child: Child | None = None
        try:
            child = workspace.isolation.start_seat(program, conditions, port.endpoint, token)
        except OSError as error:
            if error.errno not in _UNRUNNABLE:
                raise
            self._doom = Failure("crash", f"could not run {program.command[0]}: {error.strerror}")
            self._answer = Answer(self._doom)
            return
        self._child, fair = child, can_measure_waiting()
        system.stop_blocking(child.output)
        watch.poller.watch(child.output.fileno(), self._read_output)
        self._tree = child.tree()
        self._clock = (FairClock if fair else WallClock)(self._tree)
        self._limits = Limits(conditions, child, self._tree, self._clock, log)
        self._await(round(conditions.startup_time * 1000))

    def tell(self, message: Message) -> None:
        if message["type"] == "start" and self._child:
            self._limits.new_game(self.moves)
        super().tell(for_player(message, self._program))
        if self._log.is_shown and message["type"] == "end":
            self._hear_the_end()

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self._move_on(f"turn {request['turn']}")
        super().ask(request, allowed_ms)

    def look(self, asked_at: int, now: int, ceiling_ns: int) -> int | None:
        assert self._child is not None
        ending = self._child.ending()
        survey = None if ending else self._tree.survey(scheduling=True)
        if not self._is_silent():  # after the survey, or a bot that has just replied seems asleep
            return None
        if (ending or now >= self._limits_due) and (excess := self._excess(survey, now)):
            self._die(Failure("limit", excess))
        elif ending:
            self._die(Failure("crash", ending if self._dialogue.greeted else _too_soon(ending)))
        elif self._link.ended:
            self._hung_up_at = self._hung_up_at or now
            if now - self._hung_up_at > _EXIT_PATIENCE_NS:
                self._die(self._link.ended)
        else:
            return self._check_clock(asked_at, now, ceiling_ns, survey)
        return None

    def inspect(self) -> None:
        if self in self._waiting or self.tree() is None:
            return
        survey, limits = self._tree.survey(), self._limits
        if excess := limits.excess(survey) or limits.excess_out_of_turn(survey, self.moves):
            self._doom = self._doom or Failure("limit", excess)
            self._kill()

    def tree(self) -> ProcessTree | None:
        return self._tree if self._child and not self._child.ending() else None

    def output(self) -> str:
        return self._log.text()

    def close(self) -> None:
        with self._on_close:
            super().close()

    def _excess(self, survey: Survey | None, now: int) -> str | None:
        self._limits_due = now + _BETWEEN_LIMITS_NS
        counted = survey or Survey(0, 0, 0, 0)
        if not self._dialogue.greeted:  # one may be ours, copying its folder
            counted = counted._replace(processes=counted.processes - 1)
        return self._limits.excess(counted)

    def _greeted(self) -> None:
        assert self._child is not None
        self._tree.survey()
        self._tree.forks = False  # a launcher script's children don't count
        self._child.connected(self._tree.pids)
        super()._greeted()

    def _moved(self, move: Move) -> None:
        gave_up = move.move is None
        survey = self._tree.survey() if self._looked or self._tree.forks or gave_up else None
        is_due = survey and (gave_up or table_time() >= self._limits_due)
        if is_due and (excess := self._excess(survey, table_time())):
            self._die(Failure("limit", excess))
        else:
            super()._moved(move)

    def _interrupt(self) -> None:
        system.ask_where(self._tree.pids)

    def _link_ended(self, failure: Failure) -> None:
        if failure.kind != "crash":  # after a hang-up `look` awaits the status, which says more
            self._die(failure)

    def _move_on(self, moment: str) -> None:
        while self._log.size and self._log.is_shown and self._child and self._read_output():
            pass
        self.moment = moment

    def _hear_the_end(self) -> None:
        """Or what it prints at the end would be shown as part of the next game."""
        self._move_on("end")
        if self._log.size or not self._has_ended_a_game:
            self._link.flush()
            deadline = table_time() + _END_PATIENCE_NS
            while self.tree() and table_time() < deadline:
                if not self._tree.survey(scheduling=True).runnable:
                    break
                time.sleep(0.0002)
            while self._child and self._read_output():
                pass
        self._has_ended_a_game = True

    def _read_output(self) -> bool:
        assert self._child is not None
        data = self._child.output.read(65536)
        if data:
            self._log.add(data)
        if data == b"" or self._limits.printed_too_much():
            self._watch.poller.forget(self._child.output.fileno())
            return False
        return bool(data)

    def _kill(self) -> None:
        if (child := self._child) is None:
            return
        running = not child.ending()
        if running:
            self._tree.survey()
        if self._keeper:  # which copies only after the game, while no other seat's clock runs
            self._on_close.callback(child.close)
            self._on_close.callback(self._keeper.collect, child.open_folders())
        child.kill(self._tree.pids if running else ())
        while self._read_output():
            pass
        self._watch.poller.forget(child.output.fileno())
        if not self._keeper:
            child.close()
        self._log.close()
        self._child, self._clock = None, WallClock(None)


def _too_soon(ending: str) -> str:
    hint = ". Does it call its SDK's run()?" if ending.endswith("status 0") else ""
    return f"{ending} before it said hello{hint}"
