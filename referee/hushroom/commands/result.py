"""What a command found: as JSON for a program, and as lines and tables for a person."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from rich.text import Text

from hushroom.commands.terminal import Grid, Line, console, print_blocks, print_json
from hushroom.text import one_line, printable

Blocks = Iterator[Line | Grid]


class Result(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --json."""

    @abstractmethod
    def _blocks(self) -> Blocks: ...

    def __repr__(self) -> str:
        print_blocks(self._blocks(), console(file=(text := io.StringIO())))
        return Text.from_ansi(text.getvalue()).plain.strip("\n")  # FORCE_COLOR may be set

    def _repr_html_(self) -> str:
        # The classes keep a notebook from typesetting a team's name that has dollars in it.
        body = "".join(map(_html, self._blocks()))
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def show(result: Result, *, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print_blocks(result._blocks(), console())


def _html(block: Line | Grid) -> str:
    if isinstance(block, Line):
        return f'<div style="white-space: pre-wrap">{escape(printable(block.text))}</div>'

    def row(tag: str, cells: Sequence[object]) -> str:
        sides = ("left" if index in block.left else "right" for index in range(len(cells)))
        texts = (escape(one_line(str(cell))) for cell in cells)
        both = zip(sides, texts, strict=True)
        return "<tr>" + "".join(f'<{tag} style="text-align: {s}">{t}</{tag}>' for s, t in both)

    rows = "".join(row("td", cells) for cells in block.rows)
    title = escape(one_line(block.title))
    return f"<p><b>{title}</b></p><table><thead>{row('th', block.header)}<tbody>{rows}</table>"
