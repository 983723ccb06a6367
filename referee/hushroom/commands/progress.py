"""What the user sees while games are played."""

import re
import time
from collections.abc import Hashable
from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from hushroom.commands.terminal import console
from hushroom.running.observer import Observer
from hushroom.text import one_line, printable
from hushroom_protocol import FAULT_KINDS

_LINES_SHOWN = {"output": 2000, "fault": 50}
_SECONDS_BETWEEN_PLAIN_LINES = 10
_SDK_FAULT = re.compile(f"hushroom: ({'|'.join(FAULT_KINDS)}): ")  # the referee shows it better


def own_lines(output: str) -> list[str]:
    return [line for line in output.split("\n") if not _SDK_FAULT.match(line)]


class Display(Observer):
    """Progress on standard error: a bar in a terminal, and now and then a line elsewhere."""

    def __init__(self, *, verbose: bool = False, bar: bool = True) -> None:
        self._console = console(stderr=True)
        # A notebook asks for colours, but cannot move its cursor.
        self._redraws = self._console.is_terminal and self._console.file.isatty()
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=4,
            disable=not (bar and self._redraws),
        )
        self._task = self._progress.add_task("", total=None)
        self._expected = self._finished = 0
        self._in_progress: dict[Hashable, int] = {}
        self._lines_left = {} if verbose else dict(_LINES_SHOWN)
        self._plain_line_due = time.monotonic() + _SECONDS_BETWEEN_PLAIN_LINES
        self._status = ""

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._progress.disable:
            self._progress.stop()

    def note(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style), soft_wrap=True)

    def status(self, text: str) -> None:
        self._status = one_line(text)
        self._refresh()

    def expect(self, games: int) -> None:
        self._expected += games
        self._refresh()

    def finished(self, key: Hashable, games: int) -> None:
        self._in_progress.pop(key, None)
        self._finished += games
        self._refresh()

    def hear(self, key: Hashable, kind: str, label: str, text: str) -> None:
        if kind == "games":
            self._in_progress[key] = int(text)
            self._refresh()
        elif kind == "status":
            self._refresh(f": {text}")
        elif kind == "notice":
            self.note(text)
        elif kind == "fault":
            self._show(kind, [one_line(f"{label}, {text}")], "yellow")
        else:
            self._show(kind, [f"{one_line(label)} | {line}" for line in own_lines(text)], "dim")

    def _show(self, kind: str, lines: list[str], style: str) -> None:
        left = self._lines_left.get(kind, len(lines))
        if left > 0 and lines:
            self.note("\n".join(lines[:left]), style)
        if 0 <= left < len(lines):
            self.note(f"No more {kind} lines are shown. Add --verbose to see them.")
        if kind in self._lines_left:
            self._lines_left[kind] -= len(lines)

    def _refresh(self, detail: str = "") -> None:
        done, total = self._finished + sum(self._in_progress.values()), self._expected
        description = self._status + detail
        self._progress.update(
            self._task, description=description, completed=done, total=total or None
        )
        if not self._redraws and time.monotonic() > self._plain_line_due:
            self._plain_line_due = time.monotonic() + _SECONDS_BETWEEN_PLAIN_LINES
            self.note(f"{description}: {done:,} of {total:,} games" if total else description)
