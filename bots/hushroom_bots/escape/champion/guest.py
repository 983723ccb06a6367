"""Independent play: fall in with the rhythm of the room, and keep a home for each of its phases.

Strangers cannot be told anything, so the most that a player can do is to be predictable, to stay
out of their homes, and to give way to those who will not.

It starts with a home for odd turns and one for even turns. Beside players who come home on every
third turn, say, it keeps six. It does not drop to three, because its own team's other seats may
not have noticed the rhythm, and six suits both.
"""

from random import Random

from hushroom_bots.escape.champion.roommates import Phase, Roommates, cycle
from hushroom_sdk import EscapeTurn

# How a search ranks the handles. Only their order matters.
FREE, UNTRIED, CONTESTED, NEEDED_NEXT, TAKEN = 4, 3, 2, 1, 0


class Guest:
    def __init__(self, players: int, rng: Random) -> None:
        self.rng = rng
        self.roommates = Roommates(players)
        self.period = 2
        self.homes: list[int | None] = [None, None]
        self.rivals: dict[int, frozenset[int]] = {}
        """For each home's phase, those who also claimed it last time, when I stood my ground."""

    def grab(self, turn: EscapeTurn) -> int:
        if turn.held is not None:
            faces = frozenset(turn.others)
            self.roommates.weigh(turn.number - 1, turn.held, faces)
            self.keep_time()
            self.review_home(turn.number - 1, turn.held, faces)
            self.roommates.record(turn.number - 1, turn.held, faces)
        home = self.homes[turn.number % len(self.homes)]
        return self.search(turn) if home is None or home == turn.forbidden else home

    def keep_time(self) -> None:
        period = self.roommates.likeliest_period()
        if period != self.period:
            self.period, self.rivals = period, {}
            self.homes = [self.homes[phase % len(self.homes)] for phase in range(cycle(period))]

    def phases(self, turn: int) -> list[Phase]:
        """The earlier turns that are like this one: for the room, and for my own cycle."""
        return [self.roommates.phase(turn, period) for period in {self.period, len(self.homes)}]

    def review_home(self, turn: int, held: int, faces: frozenset[int]) -> None:
        index = turn % len(self.homes)
        former_rivals = self.rivals.pop(index, frozenset())
        if held == self.homes[index]:
            for rival in former_rivals:
                self.roommates.record_dispute(rival, yielded=rival not in faces)
            rivals = faces & frozenset().union(*(p.faces_at(held) for p in self.phases(turn)))
            if all(self.expects_to_win(rival) for rival in sorted(rivals)):
                self.rivals[index] = rivals
            else:
                self.homes[index] = None
        elif not faces:
            self.homes[index] = held

    def expects_to_win(self, rival: int) -> bool:
        if self.period != len(self.homes):
            return False  # it meets me only on every other visit, and so takes me for a passer-by
        return self.rng.random() < self.roommates.chance_of_yielding(rival)

    def search(self, turn: EscapeTurn) -> int:
        phases = self.phases(turn.number)
        needed_next = self.homes[(turn.number + 1) % len(self.homes)]

        def appeal(handle: int) -> tuple[int, float]:
            when = max(phase.last_visit(handle) for phase in phases)
            if any(phase.is_occupied(handle) for phase in phases):
                # Nobody owned a handle on the first turns, so my company may have left as well.
                rank = CONTESTED if when <= 2 else TAKEN
            elif handle == needed_next:
                rank = NEEDED_NEXT
            else:
                rank = FREE if when else UNTRIED
            return rank, self.rng.random() - when  # the oldest news is the likeliest to be wrong

        return max(turn.legal, key=appeal)
