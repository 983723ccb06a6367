"""What a player in a big room believes, and how each kind of turn changes that.

There is one signal, the new face. When everybody goes back to where they were on an agreed
earlier turn, anyone who was not there before has come on purpose.
"""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from hushroom_bots.escape.champion.timetable import Kind, Slot

# After a clash on turn 1 nobody owns the handle. This many of the crowd, on average, try it again.
# One would be ideal, but those who stay away may find another handle.
# `python -m scripts.escape.tune 101 --constants` tries other values.
RETURNING_AFTER_FIRST_CLASH = 0.6


class Meeting(NamedTuple):
    handle: int
    faces: frozenset[int]

    def gained_a_face(self, earlier: "Meeting") -> bool:
        return self.handle == earlier.handle and not self.faces <= earlier.faces


@dataclass
class Club:
    """The players who know of one hole, which is a handle that nobody owns."""

    hole: int
    members: frozenset[int] = frozenset()
    """The others. If one of them stops coming, it has moved in."""
    last_meeting: Meeting | None = None
    """None if I missed it."""
    shy_until: int = 0
    """I stay away from the hole until after this turn, to break a tie."""


class Memory:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.home: int | None = None
        self.rival: int | None = None
        """Who was there when I took my home. If it comes back, it thinks that it took it too."""
        self.retry: int | None = None
        self.owned: set[int] = set()
        """Handles that have an owner, as far as I know."""
        self.refuge: int | None = None
        """One of them, where I can wait without being mistaken for the owner of a hole."""
        self.club: Club | None = None
        self.offer: int | None = None
        """A home whose owner has somewhere else to go."""
        self.target = Meeting(0, frozenset())
        """The latest SPREAD turn."""
        self.covers_target = False
        """I have been alone there, so I leave the other handles to the other scouts."""
        self.suspects_target = False
        self.seen_at_home = False
        """A scout has met me there, in this run of SCOUT turns."""
        self.notes: list[Meeting] = []
        self.notes_shown = 0
        self._newest_note = 0
        self.repeating = self.target
        """The NOTE turn that this SHOW or ADVERT turn repeats."""
        self.last_kind = Kind.SETTLE

    @property
    def hole(self) -> int | None:
        return self.club.hole if self.club else None

    def prepare(self, slot: Slot) -> None:
        """Get ready for a turn."""
        if slot.step == 0 and slot.kind in (Kind.SCOUT, Kind.CHECK, Kind.ADVERT):
            self.offer = None  # old offers mostly lead to holes that have been filled
        if slot.kind is Kind.SHOW:
            self.repeating = self.notes[self.notes_shown]
            self.notes_shown += 1
        elif slot.kind is Kind.ADVERT:
            if slot.step == 0:
                self._newest_note = len(self.notes) - 1 - (self.last_kind is Kind.NOTE)
            self.repeating = self.notes[(self._newest_note - slot.step) % len(self.notes)]
        elif slot.kind is Kind.SCOUT and slot.step == 0:
            target = self.target.handle
            self.suspects_target = target != self.home and self.hole in (None, target)
            self.covers_target = self.seen_at_home = False

    def learn(self, turn: int, slot: Slot, meeting: Meeting) -> None:
        """Take in what happened, which after a fault may not be where I meant to go."""
        match slot.kind:
            case Kind.SETTLE | Kind.CLAIM:
                self._claimed(turn, meeting, slot.kind is Kind.CLAIM and len(meeting.faces) == 1)
            case Kind.SPREAD:
                self._spread(meeting)
            case Kind.SCOUT:
                self._scouted(meeting, finished=slot.next_kind is not Kind.SCOUT)
            case Kind.NOTE:
                self.notes.append(meeting)
            case Kind.SHOW:
                self._shown(meeting)
            case Kind.ADVERT if self.offer is None and self._sees_signal(meeting):
                self.offer = meeting.handle
            case Kind.CHECK if self.club and self.club.last_meeting:
                if meeting.gained_a_face(self.club.last_meeting):
                    self.club = None
        self.last_kind = slot.kind

    def _claimed(self, turn: int, meeting: Meeting, evicts: bool) -> None:
        handle, faces = meeting
        self.owned.add(handle)
        self.retry = None
        if handle == self.home:
            self._hosted(turn, meeting, evicts)
        elif evicts or not faces:
            self._move_in(meeting)
        elif self.home is None:
            self.refuge = handle
            if turn == 1 and self.rng.random() < RETURNING_AFTER_FIRST_CLASH / (len(faces) + 1):
                self.retry = handle
            if self.club and handle == self.club.hole:
                self.club.shy_until = turn + self.rng.randrange(3)

    def _hosted(self, turn: int, meeting: Meeting, evicts: bool) -> None:
        tie = self.rival in meeting.faces
        if self.rng.random() < 0.5 if tie else evicts:
            self.home, self.refuge = None, meeting.handle
            if tie and self.club is None:  # my rival may have left too
                self.club = Club(meeting.handle, shy_until=turn + 2)
        if not meeting.faces:
            self.rival = None

    def _move_in(self, meeting: Meeting) -> None:
        if self.hole == meeting.handle:
            self.club = None
        if self.offer == meeting.handle:
            self.offer = None
        if self.home is not None and self.club is None:  # a fault sent me here
            self.club = Club(self.home)
        self.home, self.rival = meeting.handle, min(meeting.faces, default=None)

    def _spread(self, meeting: Meeting) -> None:
        self._call_the_roll(meeting)
        stayed = self.covers_target and meeting.handle == self.target.handle
        self.covers_target = self.club is None and (stayed or not meeting.faces)
        self.target = meeting

    def _scouted(self, meeting: Meeting, finished: bool) -> None:
        if meeting.handle == self.home and meeting.faces:
            self.seen_at_home = True
        if self.suspects_target and meeting.gained_a_face(self.target):  # that is its owner
            self.suspects_target, self.club = False, None
            self.owned.add(meeting.handle)
        if self.suspects_target and finished:
            self.club = Club(self.target.handle, self.target.faces, self.target)

    def _shown(self, meeting: Meeting) -> None:
        if self.club is None and self._sees_signal(meeting):
            self.club = Club(meeting.handle)
        self._call_the_roll(meeting)
        if self.club and self.club.last_meeting:
            self.club.members = meeting.faces

    def _call_the_roll(self, meeting: Meeting) -> None:
        if self.club is None:
            return
        if meeting.handle != self.club.hole:
            self.club.last_meeting = None
        # After other kinds of turn, a member may be missing because of the no-repeat rule.
        elif self.last_kind is Kind.CLAIM and not self.club.members <= meeting.faces:
            self.club = None
        else:
            self.club.last_meeting = meeting

    def _sees_signal(self, meeting: Meeting) -> bool:
        return meeting.handle != self.home and meeting.gained_a_face(self.repeating)
