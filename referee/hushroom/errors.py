"""Errors that the user sees as a sentence, with no traceback."""

from collections.abc import Callable
from types import FrameType, TracebackType


class HushroomError(Exception):
    """The job failed. The text names the cause and the remedy."""

    exit_status = 1


class InputError(HushroomError):
    """The user's arguments or files are wrong."""

    exit_status = 2


class PlayerError(HushroomError):
    """An isolated player gave no answer. This is for a simulator's engine to catch."""

    def __init__(self, team: str, kind: str, reason: str, traceback: str = "") -> None:
        super().__init__(team, kind, reason, traceback)
        self.team, self.kind, self.traceback = team, kind, traceback
        if traceback:
            self.add_note(f"In the seat of {team}:\n{traceback.rstrip()}")

    def __str__(self) -> str:
        return f"{self.team} {self.args[2]}"


def traceback_from(is_first: Callable[[FrameType], bool], error: Exception) -> TracebackType | None:
    """Without the referee's frames that led up to somebody else's code."""
    trace = error.__traceback__
    while trace and not is_first(trace.tb_frame):
        trace = trace.tb_next
    return trace
