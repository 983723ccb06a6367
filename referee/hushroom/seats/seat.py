"""One seat: a connection, the process behind it, and what it answered to the pending request."""

import errno
import hmac
import secrets
from dataclasses import dataclass

from hushroom.isolation.clock import WallClock
from hushroom.isolation.launch import Program
from hushroom.isolation.output import Log
from hushroom.isolation.process import BotProcess
from hushroom.isolation.tree import Survey
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import Conditions
from hushroom.match.record import LONGEST_TIME_US, Failure
from hushroom.wire.link import Link
from hushroom.wire.poller import Poller
from hushroom_protocol import (
    Hello,
    Message,
    Move,
    ProtocolError,
    encode,
    messages,
    read_bot_message,
)

_EXIT_PATIENCE_NS = 500_000_000
_UNRUNNABLE = (errno.ENOENT, errno.EACCES, errno.ENOEXEC)


@dataclass(frozen=True)
class Surroundings:
    """What the seats of one table share."""

    workspace: Workspace
    conditions: Conditions
    poller: Poller
    waiting: set["Seat"]
    """The seats that owe a hello or a move. A seat adds and removes itself."""


class Seat:
    """It lasts as long as one process. A seat that is restarted is a new Seat."""

    def __init__(self, surroundings: Surroundings, log: Log) -> None:
        self.log = log
        self.token = secrets.token_hex(16)
        self.greeted = False
        self.clocked = True
        self.dead = False
        self.request_id = 0
        self.answer: Move | Failure = Failure("crash", "was never started")
        self.charged_us = 0
        self.process: BotProcess | None = None
        self._surroundings = surroundings
        self._waiting = surroundings.waiting
        self._clock = WallClock(None)
        self._allowed_ns: int | None = None
        self._looked = False
        self._doom: Failure | None = None  # found between requests, and charged to the next
        self._hung_up_at: int | None = None
        self._forfeited: set[int] = set()
        self._timeouts_in_a_row = 0
        self._first_id_of_game = 0
        # The name is random so that it says nothing about the seat's place at the table.
        self.link = self._listen(secrets.token_hex(8))

    def launch(self, program: Program) -> None:
        around = self._surroundings
        try:
            self.process = BotProcess(
                program,
                around.workspace,
                around.conditions,
                self.link.path,
                self.token,
                self.log,
                around.poller,
            )
        except OSError as error:
            if error.errno not in _UNRUNNABLE:
                raise
            self._doom = Failure("crash", f"could not run {program.command[0]}: {error.strerror}")
            return
        self._clock = self.process.clock
        self._await(round(around.conditions.startup_time * 1000))

    def new_game(self) -> None:
        self._first_id_of_game = self.request_id
        if self.process:
            self.process.new_game()

    def tell(self, message: Message) -> None:
        """Send a message that needs no reply. It goes out with the next request."""
        if self.greeted:
            self.link.post(encode(message))

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        """Send a request. The answer is there once this seat has left `waiting`."""
        self.request_id += 1
        self._await(allowed_ms)
        if self.greeted:
            self.link.request(encode(request))
        if self._doom:
            self._die(self._doom)
        elif self.link.inbox or self.link.ended:
            self._read_inbox()

    def look(self, asked_at: int, now: int, ceiling_ns: int) -> int | None:
        """Check on a seat that is slow to answer. Returns the time that it has left."""
        self._looked = True
        process = self.process
        exit_text = process.exit() if process else None
        survey = process.tree.survey(scheduling=True) if process and not exit_text else None
        self.link.flush()
        self.link.read()  # after the survey, or a bot that has just replied would seem asleep
        if self not in self._waiting:
            return None
        if process and (excess := process.excess(survey or Survey(0, 0, 0, 0))):
            self._die(Failure("limit", excess))
        elif exit_text:
            self._die(Failure("crash", exit_text if self.greeted else _early_exit(exit_text)))
        elif self.link.ended:
            self._hung_up_at = self._hung_up_at or now
            if now - self._hung_up_at > _EXIT_PATIENCE_NS:
                self._die(self.link.ended)
        elif self._allowed_ns is not None:
            left = self._allowed_ns - self._clock.look(asked_at, now, survey)
            if left >= 0 and now - asked_at < ceiling_ns + 4 * self._allowed_ns:
                return left
            self._forfeited.add(self.request_id)
            self._time_out()
        return None

    def inspect(self) -> None:
        """Hold a seat to its limits between its moves."""
        process = self.process
        if process is None or self in self._waiting or process.exit():
            return
        survey = process.tree.survey()
        moves = self.request_id - self._first_id_of_game
        if excess := process.excess(survey) or process.excess_out_of_turn(survey, moves):
            self._doom = self._doom or Failure("limit", excess)
            self._kill()

    def failure(self) -> Failure | None:
        """What has ended this seat, or will at its next request."""
        return self._doom

    def dismiss(self) -> None:
        self.tell(messages.bye())
        self.link.flush()

    def is_running(self) -> bool:
        return self.process is not None and self.process.exit() is None

    def close(self) -> None:
        self._waiting.discard(self)
        self._kill()
        self.link.close()

    def _listen(self, name: str) -> Link:
        around = self._surroundings
        return Link(around.workspace.root / name, around.poller, self._read_inbox)

    def _await(self, allowed_ms: int | None) -> None:
        self._allowed_ns = None if allowed_ms is None else allowed_ms * 1_000_000
        self._looked = False
        self._waiting.add(self)
        self._clock.start()

    def _read_inbox(self) -> None:
        """Messages are only judged against a request, so that timing cannot change the ruling."""
        inbox = self.link.inbox
        while inbox and self in self._waiting:
            frame = inbox.popleft()
            try:
                if isinstance(frame, ProtocolError):
                    raise frame
                (self._take_move if self.greeted else self._take_hello)(read_bot_message(frame))
            except ProtocolError as error:
                if self.greeted:
                    self._forfeited.add(self.request_id)
                    self._timeouts_in_a_row = 0
                    self._settle(Failure("protocol", str(error)))
                else:
                    self._refuse(str(error))
        ended = self.link.ended
        # After a hang-up, `look` waits a moment for the exit status, which says more.
        if ended and self in self._waiting and not (ended.kind == "crash" and self.process):
            self._die(ended)

    def _take_hello(self, message: Hello | Move) -> None:
        if not isinstance(message, Hello):
            raise ProtocolError("sent a move before it said hello")
        if not hmac.compare_digest(message.token.encode(), self.token.encode()):
            raise ProtocolError("said hello with the wrong token: send the text of HUSHROOM_TOKEN")
        self.greeted = True
        if self.process:
            self.process.connected()
        self._settle(Move(0, None, None))

    def _take_move(self, message: Hello | Move) -> None:
        if not isinstance(message, Move):
            raise ProtocolError("said hello a second time")
        if message.id != self.request_id:
            if message.id not in self._forfeited:
                again = 0 < message.id < self.request_id
                problem = "again" if again else "which was never sent"
                raise ProtocolError(
                    f"answered request {message.id} {problem}, "
                    f"but the pending request is {self.request_id}"
                )
            self._forfeited.remove(message.id)
            return
        process = self.process
        worth_a_survey = process and (self._looked or process.tree.forks or message.move is None)
        if process and worth_a_survey and (excess := process.excess(process.tree.survey())):
            self._die(Failure("limit", excess))
            return
        self._settle(message)
        if self._allowed_ns is not None and self.charged_us * 1000 > self._allowed_ns:
            self._time_out()
        else:
            self._timeouts_in_a_row = 0

    def _refuse(self, reason: str) -> None:
        """It is left running until the game ends, so that it can read why."""
        self.link.post(encode(messages.fault(None, "protocol", reason)))
        self.link.post(encode(messages.bye()))
        self.link.flush()
        self._doom = Failure("protocol", reason)
        self._settle(self._doom)

    def _time_out(self) -> None:
        assert self._allowed_ns is not None
        seconds = f"{self._allowed_ns / 1e9:g} s"
        self._timeouts_in_a_row += 1
        if not self.greeted:
            self._die(Failure("timeout", f"did not say hello within {seconds} of its launch"))
        elif self._timeouts_in_a_row >= self._surroundings.conditions.max_timeouts:
            text = f"did not reply within {seconds}, {self._timeouts_in_a_row} times in a row"
            self._die(Failure("timeout", text))
        else:
            self._settle(Failure("timeout", f"did not reply within {seconds}"))

    def _settle(self, answer: Move | Failure) -> None:
        self.answer = answer
        if self in self._waiting:
            self._waiting.remove(self)
            self.charged_us = min(self._clock.stop(self._allowed_ns) // 1000, LONGEST_TIME_US)

    def _die(self, failure: Failure) -> None:
        refused = failure is self._doom and not self.greeted
        self._settle(failure)
        self._doom = failure
        self.dead = self.request_id > 0  # a death in start-up is charged to the first request
        if not refused:
            self._kill()

    def _kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process = None
            self._clock = WallClock(None)


def _early_exit(exit_text: str) -> str:
    hint = ". Does it call its SDK's run()?" if exit_text.endswith("status 0") else ""
    return f"{exit_text} before it said hello{hint}"
