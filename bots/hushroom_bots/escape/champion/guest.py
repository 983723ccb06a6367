"""Independent play: fall in with the rhythm of the room, and keep a home for each of its phases.

Strangers cannot be told anything, so the most that a player can do is to be predictable, to stay
out of their homes, and to give way to those who will not.
"""

from random import Random

from hushroom_bots.escape.champion.roommates import Phase, Roommates
from hushroom_sdk import EscapeTurn

# How a search ranks the handles. Only their order matters.
VACATED, UNTRIED, CONTESTED, NEEDED_NEXT, TAKEN = 4, 3, 2, 1, 0


class Guest:
    def __init__(self, players: int, rng: Random) -> None:
        self.rng = rng
        self.roommates = Roommates(players)
        self.period = 2
        self.homes: list[int | None] = [None] * self.period
        self.rivals: dict[int, frozenset[int]] = {}
        """For each phase, those who also claimed my home last time, when I stood my ground."""

    def grab(self, turn: EscapeTurn) -> int:
        if turn.held is not None:
            faces = frozenset(turn.others)
            self.review_home(turn.number - 1, turn.held, faces)
            self.roommates.record(turn.number - 1, turn.held, faces)
            self.keep_time(turn.number)
        home = self.homes[turn.number % self.period]
        return self.search(turn) if home is None or home == turn.forbidden else home

    def review_home(self, turn: int, held: int, faces: frozenset[int]) -> None:
        phase = turn % self.period
        former_rivals = self.rivals.pop(phase, frozenset())
        if held == self.homes[phase]:
            for rival in former_rivals:
                self.roommates.record_dispute(rival, yielded=rival not in faces)
            rivals = faces & self.roommates.phase(turn, self.period).faces_at(held)
            if all(
                self.rng.random() < self.roommates.chance_of_yielding(r) for r in sorted(rivals)
            ):
                self.rivals[phase] = rivals
            else:
                self.homes[phase] = None
        elif not faces:
            self.homes[phase] = held

    def keep_time(self, turn: int) -> None:
        """Change to the room's period, with whatever homes I have lately had to myself."""
        period = self.roommates.likeliest_period()
        if period != self.period:
            self.period, self.rivals = period, {}
            self.homes = [_last_alone_at(phase) for phase in self.roommates.phases[period]]

    def search(self, turn: EscapeTurn) -> int:
        phase = self.roommates.phase(turn.number, self.period)
        needed_next = self.homes[(turn.number + 1) % self.period]

        def appeal(handle: int) -> tuple[int, float]:
            when, faces = phase.visits.get(handle, (0, frozenset()))
            if any(phase.last_met_at[face] == handle for face in faces):
                # Nobody owned a handle on the first turns, so my company may have left as well.
                rank = CONTESTED if when <= self.period else TAKEN
            elif handle == needed_next:
                rank = NEEDED_NEXT
            else:
                rank = VACATED if when else UNTRIED
            return rank, self.rng.random() - when  # the oldest news is the likeliest to be wrong

        return max(turn.legal, key=appeal)


def _last_alone_at(phase: Phase) -> int | None:
    alone = [(when, handle) for handle, (when, faces) in phase.visits.items() if not faces]
    return max(alone)[1] if alone else None
