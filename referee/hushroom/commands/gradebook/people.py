"""Who a row is about, and which of a gradebook's students that is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import regex

from hushroom.commands.gradebook.sheet import Row


class Kind(Enum):
    """What a column holds. Two IDs are compared only if they are of one kind."""

    ID = auto()
    """Canvas's own number for a user."""
    STUDENT_NUMBER = auto()
    LOGIN = auto()
    """With e-mail addresses, which many schools use as logins."""
    PARTICIPANT = auto()
    """Moodle's number for a student in one assignment."""
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    TEAM = auto()
    ANY = auto()
    """A name, or an ID of any kind."""


IDS = (Kind.ID, Kind.STUDENT_NUMBER, Kind.LOGIN, Kind.PARTICIPANT)
_HEADINGS = {
    Kind.ID: "id|canvas(user)?id",
    Kind.STUDENT_NUMBER: "sid|sisid|(sis)?userid|student(id|no|number)|idnumber",
    Kind.LOGIN: "(sis)?login(id)?|username|netid|uni|(student)?e?mail(address|adresse)?",
    Kind.PARTICIPANT: "identifier|participant(id)?",
    Kind.NAME: "student|(student|full|sortable)?name",
    Kind.FIRST_NAME: "(first|given)name",
    Kind.LAST_NAME: "(last|family|sur)name",
    Kind.TEAM: "(team|group)(name)?",
    Kind.ANY: r"(team|group)?(member|partner)s?\d*|student(s|\d+)|(name|e?mail)(s|\d+)",
}
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]|[\u0300-\u036f]")  # other marks are vowels
_PARTICIPANT = re.compile(r"\D{5,}(\d+)")  # "Participant 17", in the site's language
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[,.' ]\d{3})+)(?:[.,]00?)?")

Key = tuple[Kind, str]


def letters(text: str) -> str:
    """What is left when case, accents, spaces and punctuation make no difference."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())


def kind_of(heading: str) -> Kind | None:
    plain = letters(heading)
    return next((kind for kind, known in _HEADINGS.items() if re.fullmatch(known, plain)), None)


def words_of(name: str) -> list[str]:
    """Sorted, so that "Doe, Jane" is "Jane Doe"."""
    return sorted(filter(None, map(letters, re.split(r"[\s,_-]+", name))))


def _spelling(kind: Kind, written: str) -> str:
    if kind is Kind.NAME:
        return " ".join(words_of(written))
    text = unicodedata.normalize("NFKC", written).casefold().strip(" ='\"")
    # A spreadsheet takes an ID for a number: it drops zeros in front, and may add separators.
    number = _NUMBER.fullmatch(text)
    return re.sub(r"\D", "", number[1]).lstrip("0") if number else text


@dataclass(frozen=True)
class Person:
    name: str
    ids: tuple[Key, ...]
    """As they were written."""

    def __str__(self) -> str:
        first_id = self.ids[0][1] if self.ids else ""
        return f"{self.name} ({first_id})" if self.name and first_id else self.name or first_id

    @property
    def keys(self) -> frozenset[Key]:
        spelled = ((k, _spelling(k, text)) for k, text in (*self.ids, (Kind.NAME, self.name)))
        return frozenset(key for key in spelled if key[1])


def person_in(row: Row, kinds: Sequence[Kind | None]) -> Person:
    cells = [(kind, row[column]) for column, kind in enumerate(kinds) if kind and row[column]]
    ids = []
    for kind, text in cells:
        if kind in (Kind.ID, Kind.PARTICIPANT) and (number := _PARTICIPANT.fullmatch(text)):
            ids.append((Kind.PARTICIPANT, number[1]))
        if kind in IDS:
            ids.append((kind, text))
    named = dict(cells)
    first, last = named.get(Kind.FIRST_NAME), named.get(Kind.LAST_NAME)
    whole = f"{first} {last}" if first and last else named.get(Kind.NAME) or first or last or ""
    return Person(whole, tuple(ids))


@dataclass(eq=False)
class Student:
    person: Person
    rows: list[Row] = field(default_factory=list)
    """A student of two sections may be listed twice."""

    def __str__(self) -> str:
        return f"{self.person} on line {self.rows[0].line}"


class Found(NamedTuple):
    students: list[Student]
    """More than one leave the answer open."""
    by_name: bool


class Directory:
    """The students of a gradebook."""

    def __init__(self, rows: Iterable[Row], kinds: Sequence[Kind | None]) -> None:
        students: dict[object, Student] = {}
        for row in rows:
            if (person := person_in(row, kinds)).keys:
                identity = person if person.ids else row.line  # namesakes are two people
                students.setdefault(identity, Student(person)).rows.append(row)
        self.students = list(students.values())
        self._index: dict[Key, set[Student]] = defaultdict(set)
        for student in self.students:
            for key in student.person.keys:
                self._index[key].add(student)
        self._kinds = {kind for kind, _ in self._index}

    def find(self, person: Person) -> Found:
        """A name is used only if the gradebook has none of this person's kinds of ID."""
        keys = person.keys
        ids = [key for key in keys if key[0] is not Kind.NAME and key[0] in self._kinds]
        hits = [self._index[key] for key in ids or keys if key in self._index]
        found = (set.intersection(*hits) or set.union(*hits)) if hits else set()
        return Found(_in_order(found), not ids)

    def find_text(self, text: str) -> Found:
        """For a name or an ID, when nothing says which."""
        hits = {kind: self._index.get((kind, _spelling(kind, text))) for kind in (*IDS, Kind.NAME)}
        found = {student for hit in hits.values() if hit for student in hit}
        return Found(_in_order(found), not any(hits[kind] for kind in IDS))

    def kind_of_most(self, ids: Sequence[str], likeliest: Kind) -> Kind | None:
        """The kind of ID that these are in the gradebook, if at least half are there."""
        hits = {
            kind: sum((kind, _spelling(kind, text)) in self._index for text in ids)
            for kind in (likeliest, *IDS)
        }
        best = max(hits, key=hits.__getitem__)
        return best if 2 * hits[best] >= len(ids) else None


def _in_order(students: Iterable[Student]) -> list[Student]:
    return sorted(students, key=lambda student: student.rows[0].line)
