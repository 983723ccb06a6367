"""A seat whose bot is at the other end of a socket, and on a clock."""

from hushroom.isolation.clock import WallClock
from hushroom.isolation.tree import ProcessTree, Survey
from hushroom.match.conditions import FREE_US_PER_MOVE
from hushroom.match.record import LONGEST_TIME_US
from hushroom.match.seat import Answer, Failure
from hushroom.seats.watch import Watch
from hushroom.wire.dialogue import Dialogue
from hushroom.wire.link import Link
from hushroom_protocol import Hello, Message, Move, ProtocolError, encode, messages


class WiredSeat:
    """It lasts as long as one connection. A seat that is restarted is a new one."""

    clocked = True

    def __init__(self, watch: Watch, token: str, link: Link) -> None:
        self.dead = False
        self.moves = 0
        self._watch, self._waiting, self._link = watch, watch.waiting, link
        self._dialogue = Dialogue(token)
        self._answer = Answer(Failure("crash", "was never started"))
        self._clock = WallClock(None)
        self._allowed_ns: int | None = None
        self._looked = False
        self._doom: Failure | None = None  # found between requests, and charged to the next
        self._timeouts_in_a_row = 0
        self._game_us = 0

    @property
    def next_id(self) -> int:
        return self._dialogue.request_id + 1 if self._dialogue.greeted else 0

    def tell(self, message: Message) -> None:
        """Most go out with the next request, which saves waking the bot."""
        if message["type"] == "start":  # the first move's extra time is on top
            conditions = self._watch.conditions
            self._game_us = round((conditions.game_seconds + conditions.setup_time) * 1e6)
        if self._dialogue.greeted:
            self._link.post(encode(message))
            if message["type"] in ("fault", "bye"):
                self._link.flush()

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self.moves += 1
        self._dialogue.request_id = request["id"]
        self._await(allowed_ms)
        link = self._link
        if self._dialogue.greeted:
            link.request(encode(request))
        if self._doom:
            self._die(self._doom)
        elif link.inbox or link.ended:
            self._read_inbox()

    def answer(self) -> Answer:
        """Before the first request, this is how its start-up went."""
        if self._waiting:
            self._watch.wait()
        if self._answer.time_us > FREE_US_PER_MOVE and self.moves and self._allowed_ns:
            self._spend(self._answer.time_us - FREE_US_PER_MOVE)
        return self._answer

    def look(self, asked_at: int, now: int, ceiling_ns: int) -> int | None:
        """Check on a seat that is slow to answer. Returns the time that it has left."""
        return self._check_clock(asked_at, now, ceiling_ns, None) if self._is_silent() else None

    def inspect(self) -> None:
        """Hold it to its limits between its moves."""

    def tree(self) -> ProcessTree | None:
        """Its processes, if they are ours and are running."""
        return None

    def output(self) -> str:
        return ""

    def close(self) -> None:
        self._waiting.discard(self)
        self._kill()
        self._link.close()

    def _await(self, allowed_ms: int | None) -> None:
        self._allowed_ns = None if allowed_ms is None else allowed_ms * 1_000_000
        self._looked = False
        self._waiting.add(self)
        self._clock.start()

    def _is_silent(self) -> bool:
        self._looked = True
        self._link.flush()
        self._link.read()
        return self in self._waiting

    def _check_clock(
        self, asked_at: int, now: int, ceiling_ns: int, survey: Survey | None
    ) -> int | None:
        if self._allowed_ns is None:
            return None
        left = self._allowed_ns - self._clock.look(asked_at, now, survey)
        if left >= 0 and now - asked_at < ceiling_ns + 4 * self._allowed_ns:
            return left
        self._dialogue.forfeit()
        self._interrupt()
        self._time_out(self._stop_clock())
        return None

    def _read_inbox(self) -> None:
        """Messages are only judged against a request, so that timing cannot change the ruling."""
        inbox = self._link.inbox
        while inbox and self in self._waiting:
            try:
                message = self._dialogue.read(inbox.popleft())
            except ProtocolError as error:
                self._broke_protocol(str(error))
                continue
            if isinstance(message, Move):
                self._moved(message)
            elif isinstance(message, Hello):
                self._greeted()
        if self._link.ended and self in self._waiting:
            self._link_ended(self._link.ended)

    def _greeted(self) -> None:
        self._answer = Answer(Move(0, None, None), self._stop_clock())

    def _moved(self, move: Move) -> None:
        time_us = self._stop_clock()
        if self._allowed_ns is not None and time_us * 1000 > self._allowed_ns:
            self._time_out(time_us)
        else:
            self._answer = Answer(move, time_us)
            self._timeouts_in_a_row = 0

    def _broke_protocol(self, reason: str) -> None:
        failure = Failure("protocol", reason)
        self._answer = Answer(failure, self._stop_clock())
        if self._dialogue.greeted:
            self._dialogue.forfeit()
            self._timeouts_in_a_row = 0
        else:
            self._refuse(failure)

    def _refuse(self, failure: Failure) -> None:
        """It is left running until the game ends, so that it can read why."""
        self._link.post(encode(messages.fault(None, *failure)))
        self._link.post(encode(messages.bye()))
        self._link.flush()
        self._doom = failure

    def _link_ended(self, failure: Failure) -> None:
        self._die(failure)

    def _time_out(self, time_us: int) -> None:
        assert self._allowed_ns is not None
        seconds = f"{self._allowed_ns / 1e9:g} s"
        self._timeouts_in_a_row += 1
        self._answer = Answer(Failure("timeout", f"did not reply within {seconds}"), time_us)
        if not self._dialogue.greeted:
            self._die(Failure("timeout", f"did not say hello within {seconds} of its launch"))
        elif self._timeouts_in_a_row >= self._watch.conditions.max_timeouts:
            text = f"did not reply within {seconds}, {self._timeouts_in_a_row} times in a row"
            self._die(Failure("timeout", text))

    def _spend(self, time_us: int) -> None:
        self._game_us -= time_us
        if self._game_us < 0 and not self.dead:
            seconds = self._watch.conditions.game_seconds
            self._die(Failure("timeout", f"used up its {seconds:g} s for the whole game"))

    def _stop_clock(self) -> int:
        """Returns the charge, in microseconds."""
        if self not in self._waiting:
            return self._answer.time_us
        self._waiting.remove(self)
        return min(self._clock.stop(self._allowed_ns) // 1000, LONGEST_TIME_US)

    def _die(self, failure: Failure) -> None:
        refused = failure is self._doom and not self._dialogue.greeted
        self.dead = self.moves > 0  # a death in start-up is charged to the first request
        self._answer = Answer(failure, self._stop_clock(), self.dead)
        self._doom = failure
        if not refused:
            self._kill()

    def _interrupt(self) -> None:
        """Its time is up, and it is still at work."""

    def _kill(self) -> None:
        pass
