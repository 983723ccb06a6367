"""Printing. Whatever came from a team is made harmless first, and is never read as markup."""

import json
import os
import re
import sys
import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from hushroom.errors import InputError
from hushroom.running.observer import Observer
from hushroom.text import one_line, printable
from hushroom_protocol import FAULT_KINDS

_LINES_SHOWN = {"output": 2000, "fault": 50}
_SECONDS_BETWEEN_PLAIN_LINES = 10
_SOURCE_ENDINGS = (".py", ".toml", ".java", ".js", ".c", ".cpp", ".h", ".sh")
_SDK_FAULT = re.compile(f"hushroom: ({'|'.join(FAULT_KINDS)}): ")  # the referee shows it better


def console(*, stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if is_terminal else 10_000  # a file or a pipe has no edge to wrap at
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def say(text: str, style: str = "", *, stderr: bool = False) -> None:
    console(stderr=stderr).print(Text(printable(text), style), soft_wrap=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_table(
    title: str,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    left: Sequence[int] = (0,),
) -> None:
    """`left` lists the columns that hold words."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(header):
        justify: Any = "left" if index in left else "right"
        table.add_column(Text(one_line(name)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(str(value))) for value in row))
    say(f"\n{one_line(title)}", "bold")
    console().print(table)


@contextmanager
def replacing(path: Path, mode: str = "w") -> Iterator[IO[Any]]:
    """Write a file that the user named. A failure leaves the old one, and results are safe."""
    if path.exists() and not path.is_file():
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file's name.")
        with path.open(mode) as device:
            yield device
        return
    refuse_to_replace_results(path)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    try:
        with unfinished.open(mode, encoding=None if "b" in mode else "utf-8") as file:
            yield file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def refuse_to_replace_results(path: Path) -> None:
    if path.is_file():
        if path.suffix in _SOURCE_ENDINGS:
            raise InputError(f"{path} is somebody's work, and would be lost. Name another file.")
        with path.open("rb") as file:
            if file.read(13) == b"SQLite format":
                raise InputError(f"{path} is a results file, and would be lost. Name another.")


class Display(Observer):
    """Progress on standard error: a bar in a terminal, and now and then a line elsewhere."""

    def __init__(self, *, verbose: bool = False, bar: bool = True) -> None:
        self._console = console(stderr=True)
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            disable=not (bar and self._console.is_terminal),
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
            lines = (line for line in text.split("\n") if not _SDK_FAULT.match(line))
            self._show(kind, [f"{one_line(label)} | {line}" for line in lines], "dim")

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
        if not self._console.is_terminal and time.monotonic() > self._plain_line_due:
            self._plain_line_due = time.monotonic() + _SECONDS_BETWEEN_PLAIN_LINES
            self.note(f"{description}: {done:,} of {total:,} games" if total else description)
