"""A table as a spreadsheet saved it, in which a cell can change and no other byte does.

The csv module cannot do that: it forgets which cells were quoted, and how each line ended.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hushroom.errors import InputError
from hushroom.text import text_and_encoding

_MOST_MEGABYTES = 20
_MOST_ROWS = 100_000
_MOST_ROWS_ABOVE_HEADER = 100
_SEPARATORS = ",;\t|"
_QUOTED = re.compile(r' *"((?:[^"]++|"")*+)"')
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


@dataclass
class Row:
    line: int
    written: list[str]
    """Its cells, with their quotes."""
    ending: str
    """With the empty rows after it, of which a spreadsheet may save a million."""

    def __getitem__(self, column: int) -> str:
        cell = self.written[column] if column < len(self.written) else ""
        if quoted := _QUOTED.match(cell):
            cell = quoted[1].replace('""', '"') + cell[quoted.end() :]
        return cell.strip().strip("\ufeff\x1a")

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.written))]


class Sheet:
    def __init__(self, path: Path, likeness: Callable[[list[str]], int], needs: str) -> None:
        """Its header is the first row with the greatest `likeness`, which `needs` explains."""
        self.path = path
        data = _read(path)
        text, self._encoding = text_and_encoding(data)
        if "\0" in text:
            raise InputError(f"{path} is not a table in text. Save it as CSV, in UTF-8.")
        self._mark = data[: len(data) - len(text.encode(self._encoding))]
        candidates = (
            (likeness(row.cells), separator, index)
            for separator in _SEPARATORS
            for index, row in enumerate(islice(_rows(text, separator), _MOST_ROWS_ABOVE_HEADER))
        )
        best, self._separator, index = max(candidates, key=lambda each: each[0])
        if not best:
            raise InputError(f"{path} has no header row that Hushroom knows. {needs}")
        self._all = list(islice(_rows(text, self._separator), _MOST_ROWS + 1))
        if len(self._all) > _MOST_ROWS:
            raise InputError(f"{path} has more than {_MOST_ROWS:,} rows. Export one course only.")
        self.header = self._all[index].cells
        self.rows = [row for row in self._all[index + 1 :] if _is_data(row.cells, self.header)]
        for row in self.rows:
            self._refuse_shifted(row)

    def put(self, row: Row, column: int, text: str) -> None:
        row.written += [""] * (column + 1 - len(row.written))
        quote = '"' * (self._separator in text or row.written[column].lstrip().startswith('"'))
        row.written[column] = f"{quote}{text}{quote}"

    def to_bytes(self) -> bytes:
        lines = (self._separator.join(row.written) + row.ending for row in self._all)
        return self._mark + "".join(lines).encode(self._encoding)

    def _refuse_shifted(self, row: Row) -> None:
        """A grade would land in the wrong column, or the wrong row."""
        place = f"Line {row.line} of {self.path}"
        for cell in row.written:
            if cell.lstrip(" ").startswith('"'):
                quoted = _QUOTED.match(cell)
                if not quoted or (cell[quoted.end() :].strip() and re.search("[\r\n]", cell)):
                    raise InputError(f'{place} opens a quote (") and does not close it. Mend that.')
        if any(row.cells[len(self.header) :]):
            raise InputError(
                f"{place} has more cells than the header. Give each column a heading, and put "
                f'"quotes" round any cell that holds {self._separator!r}.'
            )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give a CSV file.") from None
    if not data.strip():
        raise InputError(f"{path} is empty. Export it again.")
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    if len(data) > _MOST_MEGABYTES * 2**20:
        raise InputError(f"{path} is larger than {_MOST_MEGABYTES} MB. Export fewer columns.")
    return data


def _rows(text: str, separator: str) -> Iterator[Row]:
    mark = re.escape(separator)
    ending = rf"[\r\n](?:[ {mark}]*+[\r\n])*+"
    cell = re.compile(rf'((?: *+"(?:[^"]++|"")*+")?[^{mark}\r\n]*+)({mark}|{ending}|\Z)')
    row = Row(1, [], "")
    for match in cell.finditer(text):
        row.written.append(match[1])
        if match[2] != separator:
            row.ending = match[2]
            yield row
            whole = "".join(row.written) + row.ending
            breaks = whole.count("\r") + whole.count("\n") - whole.count("\r\n")
            row = Row(row.line + breaks, [], "")


def _is_data(cells: list[str], header: list[str]) -> bool:
    return any(cells) and cells != header
