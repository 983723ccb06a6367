"""Which team each student of a gradebook is in. A student in doubt is in none."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from hushroom.commands.gradebook.book import Gradebook
from hushroom.commands.gradebook.people import Found, Kind, Person, Student, letters, words_of
from hushroom.commands.gradebook.roster import Listing
from hushroom.submissions.submission import Member

_Claims = dict[Student, set[str]]

_KINDS = {
    "user": Kind.ID,
    "sid": Kind.STUDENT_NUMBER,
    "username": Kind.LOGIN,
    "participant": Kind.PARTICIPANT,
}
_SHORTEST_NUMBER = 4  # the team "7" is not the student whose ID is 7


class Matching:
    def __init__(
        self,
        book: Gradebook,
        teams: Collection[str],
        members: Mapping[str, Sequence[Member]],
        roster: Iterable[Listing],
    ) -> None:
        self.team_of: dict[Student, str] = {}
        self.doubts: list[str] = []
        """Sentences about whoever could not be placed."""
        self.by_name: list[Student] = []
        self._book, self._teams = book, teams
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for team in teams:
            self._spellings[letters(team)].append(team)
        self._groups: dict[str | None, list[Student]] = defaultdict(list)
        for student in book.directory.students:
            self._groups[self._team_called(book.group_of(student))].append(student)
        listings = list(roster)
        listed = {self._team_called(each.team) for each in listings}
        downloaded: _Claims = defaultdict(set)
        for team in teams:
            for student in self._students_of(team, members.get(team, ()), team in listed):
                downloaded[student].add(team)
        rostered = self._from_roster(listings, downloaded)
        for student, claims in (downloaded | rostered).items():
            if len(claims) > 1:
                both = " and ".join(sorted(claims))
                self.doubts.append(f"{student} is in {both}. Give just one of them in a roster.")
                continue
            [self.team_of[student]] = claims
            if others := downloaded.get(student, claims) - claims:
                self.doubts.append(
                    f"{student} handed in {' and '.join(sorted(others))}, but is graded with "
                    f"{self.team_of[student]}, as the roster says."
                )

    def _students_of(self, team: str, members: Sequence[Member], listed: bool) -> list[Student]:
        """Those that the download or the gradebook gives, or else the team's own name."""
        lookups = [(_person(member), self._find_member(member)) for member in members]
        if not any(found.students for _, found in lookups):
            if group := self._groups.get(team):
                return group
            if listed:
                return []
        if not members and not (team.isdigit() and len(team) < _SHORTEST_NUMBER):
            found = self._book.directory.find_text(team)
            return self._one(f"The team {team}", found) if found.students else []
        return [s for who, found in lookups for s in self._one(f"{who} of {team}", found)]

    def _find_member(self, member: Member) -> Found:
        found = self._book.directory.find(_person(member))
        if member.id_kind != "participant":
            return found
        # In a group's folder the number is the group's, and may be some student's too.
        agreeing = [s for s in found.students if _names_agree(s.person.name, member.name)]
        return found._replace(students=agreeing)

    def _from_roster(self, listings: Iterable[Listing], downloaded: _Claims) -> _Claims:
        groups: dict[str, list[Student]] = defaultdict(list)
        for team, who, found in listings:
            groups[team] += self._one(who, found)
        claims: _Claims = defaultdict(set)
        for group, students in groups.items():
            named = self._team_called(group)
            # A group's work may have come under the name of the member who handed it in.
            teams = {named} if named else {t for s in students for t in downloaded.get(s, ())}
            if len(teams) == 1:
                for student in students:
                    claims[student] |= teams
            elif teams:
                self.doubts.append(
                    f"Members of the roster's {group} handed in {' and '.join(sorted(teams))}. "
                    "Call it by the name of the one that counts."
                )
            else:
                self.doubts.append(f"The roster's {group} is not a team of this competition.")
        return claims

    def _team_called(self, written: str) -> str | None:
        """Canvas makes `teamrocket` of the group Team Rocket."""
        if written in self._teams:
            return written
        alike = self._spellings.get(letters(written), []) if letters(written) else []
        return alike[0] if len(alike) == 1 else None

    def _one(self, who: str, found: Found) -> list[Student]:
        if len(found.students) == 1:
            self.by_name += found.students * found.by_name
            return found.students
        if found.students:
            either = " or ".join(map(str, found.students[:5]))
            self.doubts.append(f"{who} could be {either}. Give an ID of theirs in a roster.")
        else:
            self.doubts.append(f"{who} is not in the gradebook.")
        return []


def _person(member: Member) -> Person:
    ids = (_KINDS.get(member.id_kind), member.id), (Kind.LOGIN, member.email)
    return Person(member.name, tuple((kind, text) for kind, text in ids if kind and text))


def _names_agree(one: str, other: str) -> bool:
    """A missing name agrees with any."""
    shorter, longer = sorted((set(words_of(one)), set(words_of(other))), key=len)
    return shorter <= longer
