"""The bot's own process."""

import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NoReturn

if sys.platform == "win32":
    from hushroom_sdk.bridge import windows

    ends = windows
else:
    from hushroom_sdk.bridge import posix

    ends = posix


class Child:
    """A process whose exit can be polled for, beside sockets and pipes."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        stdin: int | None = None,
        stdout: int | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._exit = ends.Exit()
        self.signalled = self._exit.signalled
        """Turns readable when the process may have exited."""
        try:
            self._process = subprocess.Popen(
                ends.found(command), stdin=stdin, stdout=stdout, env=environment
            )
        except OSError as error:
            cannot_start(command, error)
        self._exit.watch(self._process)

    def has_exited(self) -> bool:
        """Call this only when `signalled` is readable."""
        self._exit.clear()
        return self._process.poll() is not None

    def exit_alike(self) -> NoReturn:
        """End as the bot did, so that the referee reports the bot's status and not ours."""
        status = self._process.wait()
        if status >= 0:
            raise SystemExit(status)
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
        raise SystemExit(128 - status)


def cannot_start(command: Sequence[str], error: OSError) -> NoReturn:
    tell(f"cannot start {command[0]}: {error.strerror}. Check `run` in bot.toml.")
    raise SystemExit(127) from None


def tell(text: str) -> None:
    """Write to the seat's log, which the bot's author reads."""
    print(f"hushroom: {text}", file=sys.stderr, flush=True)
