"""A course system's gradebook, and the column that is to be filled in."""

import re
import unicodedata
from pathlib import Path

from hushroom.commands.gradebook.people import Directory, Kind, Student, kind_of, letters
from hushroom.commands.gradebook.sheet import Row, Sheet
from hushroom.errors import InputError
from hushroom.userfiles import suggestion

_NEEDS = (
    "It needs a column that says who each student is, such as ID, SIS User ID, Identifier, "
    "Username, SID, Email or Name. Give the CSV that the course system exported."
)
# What each system writes round an assignment's title.
_TITLES = (
    r"(.+) \(\d+\)",  # Canvas
    r"(.+?) ?(?:\[[^\[]*\] ?)?\| ?\d+",  # Blackboard
    r"[^:]+: (.+?)(?: \((?:real|percentage|letter)\))?",  # Moodle
)
_BLACKBOARD_POINTS = re.compile(r"\[Total Pts: (?:up to )?([\d.,]+)", re.IGNORECASE)
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[.,\s]\d{3})+(?=[.,]\d\d?$))(?:[.,](\d\d?|\d{4,}))?")
_DECIMAL = re.compile(r"-?\d+([.,])\d\d?")


class Gradebook:
    def __init__(self, path: Path, title: str) -> None:
        def likeness(cells: list[str]) -> int:
            people = {kind_of(cell) for cell in cells} - {None, Kind.TEAM, Kind.ANY}
            return len(people) + 2 * bool(_columns_called(title, cells)) if people else 0

        self.sheet = sheet = Sheet(path, likeness, _NEEDS)
        self._kinds = [kind_of(heading) for heading in sheet.header]
        self.column = self._choose_column(title)
        self.heading = sheet.header[self.column]
        self._points_row = next(filter(_is_points_row, sheet.rows), None)
        if self._points_row and letters(self._points_row[self.column]) == "readonly":
            raise InputError(f"Canvas works out `{self.heading}` itself. Name an assignment.")
        self.directory = Directory((r for r in sheet.rows if not _is_points_row(r)), self._kinds)
        self._decimal_mark = self._find_decimal_mark()

    def points_possible(self) -> float | None:
        """None if the gradebook does not say."""
        if not (written := self._written_points()):
            return None
        if not (points := number_in(written)):
            raise InputError(
                f"{self.sheet.path} says that `{self.heading}` is out of {written!r}, which is not "
                "clearly a number above 0. Say what first place gets with --first-points."
            )
        return points

    def group_of(self, student: Student) -> str:
        """Moodle's worksheet names it."""
        return student.rows[0][self._kinds.index(Kind.TEAM)] if Kind.TEAM in self._kinds else ""

    def grade_of(self, student: Student) -> str:
        return student.rows[0][self.column]

    def written(self, points: float) -> str:
        return f"{points:.2f}".rstrip("0").rstrip(".").replace(".", self._decimal_mark)

    def give(self, student: Student, points: float) -> None:
        for row in student.rows:
            self.sheet.put(row, self.column, self.written(points))

    def _choose_column(self, title: str) -> int:
        path, header = self.sheet.path, self.sheet.header
        columns = _columns_called(title, header)
        if len(columns) > 1:
            both = " and ".join(f"`{header[column]}`" for column in columns)
            raise InputError(
                f"{path} has more than one column {title!r}: {both}. Give a whole heading, or "
                "rename one."
            )
        if not columns:
            others = [text for text, kind in zip(header, self._kinds, strict=True) if not kind]
            choices = suggestion(title, filter(None, others)) if any(others) else ""
            raise InputError(
                f"{path} has no column {title!r}. {choices}\nIf the assignment is new, add it in "
                "the course system, and export the gradebook again."
            )
        if self._kinds[columns[0]]:
            raise InputError(f"`{header[columns[0]]}` says who a student is. Name an assignment.")
        return columns[0]

    def _written_points(self) -> str:
        if self._points_row:
            return self._points_row[self.column]
        if stated := _BLACKBOARD_POINTS.search(self.heading):
            return stated[1]
        own, headings = letters(self.heading), [*map(letters, self.sheet.header)]
        beside = {"grade": "maximumgrade", "totalscore": "maxpoints"}.get(own, f"{own}maxpoints")
        column = headings.index(beside) if beside in headings else None
        cells = (row[column] for row in self.sheet.rows if column is not None)
        return next(filter(None, cells), "")

    def _find_decimal_mark(self) -> str:
        """The gradebook's own, from as near to the column as it has a fraction."""
        rows = self.sheet.rows
        near = [self._written_points(), *(row[self.column] for row in rows)]
        far = (cell for row in rows for cell in row.cells)
        fractions = (_DECIMAL.fullmatch(cell) for cells in (near, far) for cell in cells)
        return next((fraction[1] for fraction in fractions if fraction), ".")


def number_in(cell: str) -> float | None:
    """With either decimal mark. 1,000 could be two numbers, and so is none."""
    number = _NUMBER.fullmatch(cell)
    return float(re.sub(r"\D", "", number[1]) + "." + (number[2] or "0")) if number else None


def _is_points_row(row: Row) -> bool:
    return any(_plain(cell) == "points possible" for cell in row.cells)


def _columns_called(title: str, header: list[str]) -> list[int]:
    """A whole heading comes before the title within one."""
    wanted, headings = _plain(title), [*map(_plain, header)]
    exact = [column for column, text in enumerate(header) if text == title]
    whole = [column for column, text in enumerate(headings) if text == wanted]
    within = [
        column
        for column, text in enumerate(headings)
        for pattern in (_TITLES if wanted in text else ())
        if (match := re.fullmatch(pattern, text[:1000])) and match[1] == wanted
    ]
    return (exact or whole or sorted(set(within))) if wanted else []


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())
