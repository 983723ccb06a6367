"""A seat whose bot the user launches by hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hushroom.match.record import EXTERNAL
from hushroom.match.seat import Failure
from hushroom.seats.table import for_player
from hushroom.seats.watch import Watch
from hushroom.seats.wired import WiredSeat
from hushroom.systems import system
from hushroom.wire.door import Address, Door
from hushroom.wire.link import Link
from hushroom_protocol import Message

_MOST_SILENT_PEERS = 8


@dataclass(frozen=True)
class External:
    """Stands where a Program would."""

    clocked: bool = False
    listen: Address | None = None
    hash: str = EXTERNAL
    parameters: tuple[tuple[str, Any], ...] = ()


class ExternalSeat(WiredSeat):
    """It waits without a deadline, and a refused bot may try again.

    Until a hello it listens for more peers, because ZeroMQ silently reconnects a bot that was
    refused, or that hangs in an earlier game, and such a bot would keep the next one out.
    """

    def __init__(
        self,
        watch: Watch,
        external: External,
        door: Door,
        label: str,
        notify: Callable[[str], None],
    ) -> None:
        self._door, self._label, self._notify = door, label, notify
        self._links = [Link(door.port, watch.poller, self._read_inbox)]
        super().__init__(watch, door.token, self._links[0])
        self.clocked = external.clocked
        assignments = system.shell().setting(door.variables)
        notify(f"Waiting for {label}. Start its bot with these variables:\n  {assignments}")
        self._external = external
        self._await(None)

    def tell(self, message: Message) -> None:
        super().tell(for_player(message, self._external))
        self._link.flush()  # somebody may be watching in a debugger

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        super().ask(request, allowed_ms if self.clocked else None)

    def look(self, asked_at: int, now: int, ceiling_ns: int) -> int | None:
        if not self._dialogue.greeted:
            self._door.keep_open()
            self._keep_listening()
        return super().look(asked_at, now, ceiling_ns)

    def close(self) -> None:
        super().close()
        self._close_other_links()

    def _keep_listening(self) -> None:
        if not any(link.is_listening for link in self._links):
            self._link = Link(self._door.port, self._watch.poller, self._read_inbox)
            self._links.append(self._link)
        if len(self._links) > _MOST_SILENT_PEERS:
            self._links.pop(0).close()

    def _read_inbox(self) -> None:
        if not self._dialogue.greeted:
            self._link = next(
                (each for each in self._links if each.inbox or each.ended), self._link
            )
        super()._read_inbox()

    def _greeted(self) -> None:
        super()._greeted()
        self._close_other_links()

    def _close_other_links(self) -> None:
        for link in self._links:
            if link is not self._link:
                link.close()
        self._links = [self._link]

    def _refuse(self, failure: Failure) -> None:
        super()._refuse(failure)
        self._turn_away(failure)

    def _die(self, failure: Failure) -> None:
        if self._dialogue.greeted:
            super()._die(failure)
        else:
            self._turn_away(failure)

    def _turn_away(self, failure: Failure) -> None:
        if failure.kind != "crash":  # a peer that leaves without a word is no news
            self._notify(f"Refused a bot for {self._label}: it {failure.text}. Still waiting.")
        self._doom = None
        self._link.inbox.clear()
        self._link.close()
        self._links.remove(self._link)
        self._keep_listening()
        self._link = self._links[-1]
        self._await(None)
