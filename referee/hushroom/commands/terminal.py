"""Printing. Whatever came from a team is made harmless first, and is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import IO, Any, NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hushroom.text import one_line, printable


class Line(NamedTuple):
    text: str
    style: str = ""


class Grid(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    left: Sequence[int] = (0,)
    """The columns that hold words."""


def console(*, stderr: bool = False, file: IO[str] | None = None) -> Console:
    file = file or (sys.stderr if stderr else sys.stdout)
    width = None if file.isatty() else 10_000  # a file or a pipe has no edge to wrap at
    return Console(
        file=file, markup=False, highlight=False, emoji=False, width=width, force_jupyter=False
    )


def say(text: str, style: str = "", *, stderr: bool = False) -> None:
    print_blocks([Line(text, style)], console(stderr=stderr))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_blocks(blocks: Iterable[Line | Grid], screen: Console) -> None:
    for block in blocks:
        if isinstance(block, Line):
            screen.print(Text(printable(block.text), block.style), soft_wrap=True)
            continue
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for index, name in enumerate(block.header):
            justify: Any = "left" if index in block.left else "right"
            table.add_column(Text(one_line(name)), justify=justify, overflow="fold")
        for row in block.rows:
            table.add_row(*(Text(one_line(str(value))) for value in row))
        screen.print(Text(f"\n{one_line(block.title)}", "bold"), soft_wrap=True)
        screen.print(table)
