"""The protocol's messages as JSON lines, with a diagnosis of the usual mistakes."""

import json
import os
import time
from collections.abc import Sequence

import msgpack
import zmq

from hushroom_protocol import MAX_MESSAGE_BYTES, TOKEN_VARIABLE, Message, encode, messages
from hushroom_protocol.codec import oversized
from hushroom_sdk.bridge.child import Child, tell
from hushroom_sdk.bridge.pipes import Pipes

_TICK_MS = 50
_PROBE_AFTER_SECONDS = 1.0
_FLUSH = "End each message with a newline, and then flush standard output"


class _BadLine(Exception):
    """The text says what is wrong with a line, in words for the bot's author."""


def relay(referee: zmq.Socket[bytes], command: Sequence[str]) -> Child:
    """Translate both ways until the bot exits."""
    pipes = Pipes(command)
    translator = _Translator(referee, pipes)
    poller = zmq.Poller()
    for source in (referee, pipes.output, pipes.child.signalled):
        poller.register(source, zmq.POLLIN)
    while True:
        ready = dict(poller.poll(_TICK_MS if translator.is_watching() else None))
        if pipes.output in ready:
            lines = pipes.read_lines()
            if lines is None:
                poller.unregister(pipes.output)
            for line in lines or ():
                translator.from_bot(line)
        elif pipes.child.signalled in ready and pipes.child.has_exited():
            return pipes.child
        if referee in ready:
            translator.from_referee(msgpack.unpackb(referee.recv()))
        translator.watch()


class _Translator:
    """Relays messages, and watches for the two mistakes that would look like silence.

    A stray line forfeits the move that follows it in the bot's output, whenever it arrives, so
    that the same bot loses the same moves on every run.

    A missing flush or a garbled move leaves the bot reading while it owes a message. To tell that
    from thinking, we write a space, which JSON ignores, and see whether the bot takes it.
    """

    def __init__(self, referee: zmq.Socket[bytes], pipes: Pipes) -> None:
        self._referee = referee
        self._pipes = pipes
        self._greeted = False
        self._greeted_for_it = False
        self._request: Message | None = None
        self._owed_since = time.monotonic()
        self._probed = False
        self._silence_explained = False
        self._unanswered: dict[int, str] = {}  # each request's ask, by id
        self._asks_answered: set[str] = set()
        self._forfeited: set[int] = set()
        self._complaint: str | None = None

    def from_referee(self, message: Message) -> None:
        kind = message["type"]
        if kind == "act":
            self._request = message
            self._unanswered[message["id"]] = message["ask"]
            self._owed_since, self._probed = time.monotonic(), False
        elif kind == "fault" and self._request and message["id"] == self._request["id"]:
            if message["kind"] == "timeout" and (reason := self._explain_silence()):
                self._complain(reason)
            self._request = None
        self._pipes.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        if kind == "bye":
            self._pipes.close_input()

    def from_bot(self, line: bytes) -> None:
        if not line.strip():
            return
        try:
            message, frame = _parse(line)
        except _BadLine as error:
            tell(f"this bot {error}.")
            self._complain(f"it {error}")
            return
        if message["type"] == "move" and type(message.get("id")) is int:
            self._move(message["id"], frame)
        elif message["type"] == "hello" and self._greeted_for_it:
            self._greeted_for_it = False
        else:
            self._greeted = True
            self._referee.send(frame)

    def is_watching(self) -> bool:
        """Whether `watch` has something to do even if no message arrives."""
        return self._probe_time() is not None or self._pipes.backed_up

    def watch(self) -> None:
        self._pipes.write(b"")
        due = self._probe_time()
        if due is None or time.monotonic() < due or not self._pipes.all_read():
            return
        if self._probed:
            self._found_reading()
        else:
            self._probed = True
            self._pipes.write(b" ")

    def _probe_time(self) -> float | None:
        if self._request is not None and self._complaint is not None:
            return self._owed_since + _TICK_MS / 1000
        if not self._may_be_unflushed():
            return None
        if self._request is None or self._request["time_ms"] is None:
            return self._owed_since + _PROBE_AFTER_SECONDS
        half_its_time: float = self._request["time_ms"] / 2000
        return self._owed_since + min(_PROBE_AFTER_SECONDS, half_its_time)

    def _found_reading(self) -> None:
        """The bot has gone back to its input, though it owes a message."""
        if self._request is None:
            tell(f"this bot is waiting for input, but its `hello` has not arrived. {_FLUSH}.")
            self._greeted = self._greeted_for_it = True
            self._referee.send(encode(messages.hello(os.environ[TOKEN_VARIABLE], "")))
        elif self._complaint is not None:  # the bad line was meant as the move
            self._forfeited.add(self._request["id"])
            self._give_up(self._request["id"])
        elif self._request["time_ms"] is None:  # or else we wait for the timeout, to be sure
            self._explain_silence()

    def _may_be_unflushed(self) -> bool:
        if self._request is None:
            return not self._greeted
        return not self._silence_explained and self._request["ask"] not in self._asks_answered

    def _explain_silence(self) -> str | None:
        """Say once why a move has not come, unless the bot is just slow."""
        if self._silence_explained:
            return None
        if self._pipes.unfinished_line.strip():
            reason = f"wrote {_quote(self._pipes.unfinished_line)} with no newline. {_FLUSH}"
        elif self._may_be_unflushed() and self._probed and self._pipes.all_read():
            reason = f"went back to reading, but no `move` has come out of it. {_FLUSH}"
        else:
            return None
        self._silence_explained = True
        tell(f"this bot {reason}.")
        return f"it {reason}"

    def _move(self, request_id: int, frame: bytes) -> None:
        if ask := self._unanswered.pop(request_id, None):
            self._asks_answered.add(ask)
        if request_id in self._forfeited:
            self._forfeited.remove(request_id)
            self._complaint = None
        elif self._complaint is not None:
            self._give_up(request_id)
        else:
            self._reply(request_id, frame)

    def _complain(self, reason: str) -> None:
        self._complaint = self._complaint or reason

    def _give_up(self, request_id: int) -> None:
        self._reply(request_id, encode(messages.give_up(request_id, str(self._complaint))))
        self._complaint = None

    def _reply(self, request_id: int, frame: bytes) -> None:
        self._referee.send(frame)
        if self._request is not None and self._request["id"] == request_id:
            self._request = None


def _parse(line: bytes) -> tuple[Message, bytes]:
    """One line as a message and as its frame. Whether it is the right message is the referee's."""
    try:
        message = json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        if line.lstrip().startswith(b"{") and b"type" in line:
            raise _BadLine(f"wrote {_quote(line)}, which is not one whole line of JSON") from None
        message = None
    if type(message) is not dict or "type" not in message:
        raise _BadLine(
            f"printed {_quote(line)} on standard output (stdout), which is only for JSON messages. "
            "Send a stray print to standard error (stderr)"
        )
    try:
        frame = encode(message)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise _BadLine(f"wrote {_quote(line)}, which cannot be sent: {error}") from None
    if len(frame) > MAX_MESSAGE_BYTES:
        raise _BadLine(oversized(len(frame)))
    return message, frame


def _quote(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")
