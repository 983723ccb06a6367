"""A table of teams' members, as a course system exports it or as somebody types it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hushroom.commands.gradebook.people import Directory, Found, Kind, kind_of, person_in
from hushroom.commands.gradebook.sheet import Sheet
from hushroom.errors import InputError

_NEEDS = "It needs a column Team or Group, and one such as Email, ID, Name or Members."
_NUMBERS = (Kind.ID, Kind.STUDENT_NUMBER)


class Listing(NamedTuple):
    team: str
    """As the roster spells it."""
    who: str
    found: Found


def read_roster(path: Path, directory: Directory) -> Iterator[Listing]:
    sheet = Sheet(path, _likeness, _NEEDS)
    kinds = _kinds_of(sheet, directory)
    for row in sheet.rows:
        team, place = row[kinds.index(Kind.TEAM)], f"on line {row.line} of the roster"
        if not team:
            continue
        if (person := person_in(row, kinds)).keys:
            yield Listing(team, f"{person} {place}", directory.find(person))
        for column in (column for column, kind in enumerate(kinds) if kind is Kind.ANY):
            for text in _members_in(row[column], directory):
                yield Listing(team, f"{text} {place}", directory.find_text(text))


def _likeness(cells: list[str]) -> int:
    kinds = {kind_of(cell) for cell in cells} - {None}
    return len(kinds) if Kind.TEAM in kinds and sum(map(bool, cells)) > 1 else 0


def _kinds_of(sheet: Sheet, directory: Directory) -> list[Kind | None]:
    kinds = [kind_of(heading) for heading in sheet.header]
    if kinds.count(Kind.TEAM) > 1:
        raise InputError(f"{sheet.path} has two columns that could name the team. Rename one.")
    known = set(kinds) - {Kind.TEAM, None}
    for column, kind in enumerate(kinds):
        cells = [row[column] for row in sheet.rows if row[column]]
        # People write "ID" over any kind of ID, so the cells themselves must say which.
        if kind in _NUMBERS and (shown := directory.kind_of_most(cells, kind)):
            kinds[column] = shown
        elif known <= {kind} and kind is not Kind.TEAM:
            kinds[column] = Kind.ANY  # the only thing that it says of members
    return kinds


def _members_in(cell: str, directory: Directory) -> Iterator[str]:
    """A comma may set members apart, or stand in one name."""
    for part in filter(None, map(str.strip, re.split(r"[;\r\n&]", cell))):
        pieces = [piece.strip() for piece in part.split(",") if piece.strip()]
        is_list = not directory.find_text(part).students and any(
            directory.find_text(piece).students for piece in pieces
        )
        yield from pieces if is_list else [part]
