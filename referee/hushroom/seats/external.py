"""A seat whose bot the user launches by hand."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from hushroom.isolation.output import Log
from hushroom.match.record import Failure
from hushroom.seats.seat import Seat, Surroundings
from hushroom.wire.door import Address, Door, RemoteDoor
from hushroom.wire.link import Link
from hushroom_protocol import Message

_MOST_SILENT_PEERS = 8


@dataclass(frozen=True)
class External:
    """Stands where a Program would."""

    clocked: bool = False
    listen: Address | None = None
    hash: str = "external"

    def open_door(self, folder: Path, number: int) -> Door:
        """`number` counts a table's external seats from 0."""
        if self.listen is None:
            return Door(folder)
        host, first_port = self.listen
        return RemoteDoor(folder, Address(host, first_port and first_port + number))


class ExternalSeat(Seat):
    """It waits without a deadline, and a refused bot may try again.

    Until a hello it listens for more peers, because ZeroMQ silently reconnects a bot that was
    refused, or that hangs in an earlier game, and such a bot would keep the next one out.
    """

    def __init__(
        self,
        surroundings: Surroundings,
        external: External,
        door: Door,
        label: str,
        notify: Callable[[str], None],
    ) -> None:
        self._door = door
        self._links: list[Link] = []
        super().__init__(surroundings, Log(0))
        self.token = door.token
        self.clocked = external.clocked
        self._label = label
        self._notify = notify
        variables = door.variables().items()
        assignments = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables)
        notify(f"Waiting for {label}. Start its bot with these variables:\n  {assignments}")
        self._await(None)

    def tell(self, message: Message) -> None:
        super().tell(message)
        self.link.flush()  # somebody may be watching in a debugger

    def look(self, asked_at: int, now: int, ceiling_ns: int) -> int | None:
        if not self.greeted:
            self._door.keep_open()
            self._keep_listening()
        return super().look(asked_at, now, ceiling_ns)

    def close(self) -> None:
        super().close()
        self._close_other_links()

    def _listen(self, name: str) -> Link:
        self._links.append(super()._listen(self._door.path.name))
        return self._links[-1]

    def _keep_listening(self) -> None:
        if not self._door.path.exists():  # a link removes it once it has a peer
            self.link = self._listen("")
        if len(self._links) > _MOST_SILENT_PEERS:
            self._links.pop(0).close()

    def _read_inbox(self) -> None:
        if self.greeted:
            super()._read_inbox()
            return
        self.link = next((link for link in self._links if link.inbox or link.ended), self.link)
        super()._read_inbox()
        if self.greeted:
            self._close_other_links()

    def _close_other_links(self) -> None:
        for link in self._links:
            if link is not self.link:
                link.close()
        self._links = [self.link]

    def _refuse(self, reason: str) -> None:
        super()._refuse(reason)
        self._turn_away(Failure("protocol", reason))

    def _die(self, failure: Failure) -> None:
        if self.greeted:
            super()._die(failure)
        else:
            self._turn_away(failure)

    def _turn_away(self, failure: Failure) -> None:
        if failure.kind != "crash":  # a peer that leaves without a word is no news
            self._notify(f"Refused a bot for {self._label}: it {failure.text}. Still waiting.")
        self._doom = None
        self.link.inbox.clear()
        self.link.close()
        self._links.remove(self.link)
        self._keep_listening()
        self.link = self._links[-1]
        self._await(None)
