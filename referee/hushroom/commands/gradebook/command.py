"""The function behind `hushroom export --gradebook`."""

from collections import defaultdict
from pathlib import Path

from hushroom.commands.gradebook.book import Gradebook, number_in
from hushroom.commands.gradebook.matching import Matching
from hushroom.commands.gradebook.people import Student
from hushroom.commands.gradebook.roster import read_roster
from hushroom.commands.gradebook.scale import USUAL_POINTS, scale_from
from hushroom.commands.result import Blocks
from hushroom.commands.terminal import Grid, Line
from hushroom.errors import InputError
from hushroom.results.overall import overall
from hushroom.results.reader import Results, open_results
from hushroom.results.remarks import warnings
from hushroom.results.standings import standings
from hushroom.submissions.downloads import canvas
from hushroom.submissions.submission import Member
from hushroom.text import counted, one_line

_NOT_TO_BE_GRADED = ("EX", "N/A")  # Canvas's marks for excused, and for not assigned


class Grading:
    """A gradebook with one column filled in, and the account of that."""

    def __init__(
        self,
        file: Path,
        gradebook: Path,
        column: str,
        roster: Path | None = None,
        *,
        first: float | None = None,
        last: float | None = None,
        excluded: float | None = None,
    ) -> None:
        self._read_results(file)
        self._book = book = Gradebook(gradebook, column)
        first = book.points_possible() if first is None else first
        self._is_out_of_usual = first is None
        self._scale = scale_from(USUAL_POINTS if first is None else first, last, excluded)
        ranks = {row.team: row.rank for row in self._overall.rows}
        teams = dict.fromkeys([*ranks, *self._entrants])
        self.points = {team: self._scale.points(ranks.get(team), len(ranks)) for team in teams}
        listings = read_roster(roster, book.directory) if roster else ()
        self._matching = matching = Matching(book, teams, self._members, listings)
        if not matching.team_of:
            doubts = "".join(f"\n  {one_line(doubt)}" for doubt in matching.doubts[:5])
            raise InputError(
                f"No student of {gradebook} could be matched to a team, such as "
                f"{one_line(next(iter(teams)))}.{doubts}\nSee that it is this course's gradebook, "
                "and say who is in each team with --roster: a CSV with columns Team and Email."
            )
        self._before = {student: book.grade_of(student) for student in matching.team_of}
        self._kept = [s for s, grade in self._before.items() if grade.upper() in _NOT_TO_BE_GRADED]
        for student, team in matching.team_of.items():
            if student not in self._kept:
                book.give(student, self.points[team])

    def to_bytes(self) -> bytes:
        return self._book.sheet.to_bytes()

    def account(self) -> Blocks:
        book, matching, scale = self._book, self._matching, self._scale
        students: dict[str, list[Student]] = defaultdict(list)
        for student, team in matching.team_of.items():
            students[team].append(student)
        marks = self._overall.marks()
        rows = (
            [marks.get(team, "excluded"), team, book.written(points), _names(students[team])]
            for team, points in self.points.items()
        )
        yield Grid(book.heading, ["rank", "team", "points", "students"], rows, [1, 3])
        first, last = map(book.written, scale[:2])
        yield Line(f"Points fall in equal steps, from {first} for first to {last} for last.", "dim")
        if self._is_out_of_usual:
            text = "The gradebook states no points possible. --first-points sets another number."
            yield Line(text, "yellow")
        unplaced = [s for s in book.directory.students if s not in matching.team_of]
        changed = [
            f"{student} had {before}"
            for student, before in self._before.items()
            if number_in(before) not in (None, number_in(book.grade_of(student)))
        ]
        for title, items in {
            "The standings warn": self._warnings,
            "Matched by name alone, so check them": dict.fromkeys(matching.by_name),
            "Grades that were replaced": changed,
            "Excused or not assigned, and left so": self._kept,
            "To look into": matching.doubts,
            "Teams with no student, whose points went to nobody": [
                team for team in self.points if not students[team]
            ],
            "Students with no team, who were left as they were (--roster can place them)": unplaced,
        }.items():
            if items:
                yield Line(f"\n{title}:", "yellow")
                yield from (Line(f"  {one_line(str(item))}") for item in items)
        graded = len(matching.team_of) - len(self._kept)
        yield Line(f"\nGraded {graded:,} of {counted(len(book.directory.students), 'student')}.")

    def _read_results(self, file: Path) -> None:
        with open_results(file) as results:
            if results.meta("kind") != "competition":
                raise InputError(f"{file} holds the games of `play`. Grades come from `compete`.")
            if not results.meta("complete"):
                raise InputError(
                    f"{file} is unfinished, so its ranks may still change. Let `compete` finish, "
                    "or run it again."
                )
            tables = standings(results)
            self._overall, self._members = overall(results, tables), _members(results)
            self._entrants = [team.team for team in results.teams() if team.role == "entrant"]
        if not self._overall.rows:
            raise InputError(f"{file} ranks nobody. `hushroom standings` shows what it holds.")
        self._warnings = [
            f"{table.division.title}: {warning}"
            for table in tables
            if table.division in self._overall.divisions
            for warning in warnings(table.rows)
        ]


def _members(results: Results) -> dict[str, list[Member]]:
    """A renamed team has none noted, nor has any in an older file. Its upload's name may tell."""
    names = {team.team: canvas.NAME.fullmatch(team.source) for team in results.teams()}
    told = {team: [canvas.member_in(name)] for team, name in names.items() if name}
    noted = results.meta("members", {})
    return told | {team: [Member(**each) for each in own] for team, own in noted.items()}


def _names(students: list[Student]) -> str:
    return "; ".join(student.person.name or str(student.person) for student in students) or "-"
