"""A seat whose bot the user launches by hand."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

from hushroom.record import Failure
from hushroom.table.output import Log
from hushroom.table.seat import Seat, Surroundings
from hushroom_protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE, Message


@dataclass(frozen=True)
class External:
    """Stands where a Program would."""

    clocked: bool = False
    hash: str = "external"


class ExternalSeat(Seat):
    """It waits without a deadline, and a refused bot may try again."""

    def __init__(
        self,
        surroundings: Surroundings,
        external: External,
        label: str,
        notify: Callable[[str], None],
    ) -> None:
        super().__init__(surroundings, Log(0))
        self.clocked = external.clocked
        self._label = label
        self._notify = notify
        variables = {ENDPOINT_VARIABLE: f"ipc://{self.link.path}", TOKEN_VARIABLE: self.token}
        assignments = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
        notify(f"Waiting for {label}. Start its bot with these variables:\n  {assignments}")
        self._await(None)

    def tell(self, message: Message) -> None:
        super().tell(message)
        self.link.flush()  # somebody may be watching in a debugger

    def _refuse(self, reason: str) -> None:
        super()._refuse(reason)
        self._listen_again(reason)

    def _die(self, failure: Failure) -> None:
        if self.greeted:
            super()._die(failure)
        else:
            self._listen_again(failure.text)

    def _listen_again(self, reason: str) -> None:
        self._notify(f"Refused a bot for {self._label}: it {reason}. Still waiting.")
        self._doom = None
        self.link.inbox.clear()
        self.link.close()
        self.link = self._listen(self.link.path.name)
        self._await(None)
