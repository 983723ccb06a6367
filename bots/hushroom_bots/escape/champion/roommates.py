"""What a player learns about strangers: on which turns they keep a home, and who yields."""

import math
from collections import Counter

PERIODS = (2, 3, 4, 5)
# A period of 2 is the shortest that the no-repeat rule allows, and the commonest. Another must be
# this much likelier, as a logarithm, before I take it up: one or two repeat meetings will do.
HEAD_START = 1.5
# On a turn when players keep homes, about this share of those I meet will be there next time.
# The rest are searching, or will yield.
RESIDENTS = 0.3
# Old evidence fades by this factor with each new piece, because room-mates adapt too.
FADING = 0.97


def cycle(period: int) -> int:
    """The fewest turns after which both this period and the odd-even rhythm repeat."""
    return math.lcm(2, period)


class Phase:
    """The turns that leave one remainder when divided by one period, such as 1, 4, 7 and so on."""

    def __init__(self) -> None:
        self.visits: dict[int, tuple[int, frozenset[int]]] = {}
        """For each handle, the turn of my latest visit and whom I met."""
        self.last_met_at: dict[int, int] = {}
        self.evidence = 0.0
        """The log of the odds that players keep homes on these turns, and do not just wander."""

    def faces_at(self, handle: int) -> frozenset[int]:
        return self.visits[handle][1] if handle in self.visits else frozenset()

    def last_visit(self, handle: int) -> int:
        return self.visits[handle][0] if handle in self.visits else 0

    def is_occupied(self, handle: int) -> bool:
        """Whether I met somebody there whom I have not met elsewhere since."""
        return any(self.last_met_at[face] == handle for face in self.faces_at(handle))

    def weigh(self, handle: int, faces: frozenset[int], players: int) -> None:
        # A wanderer is on the same handle again only one time in `players`.
        for face in self.faces_at(handle):
            odds = 1 - RESIDENTS + (RESIDENTS * players if face in faces else 0)
            self.evidence = FADING * self.evidence + math.log(odds)

    def record(self, turn: int, handle: int, faces: frozenset[int]) -> None:
        self.visits[handle] = (turn, faces)
        self.last_met_at.update(dict.fromkeys(faces, handle))


class Roommates:
    def __init__(self, players: int) -> None:
        self.players = players
        self.phases = {
            period: [Phase() for _ in range(period)] for period in {*PERIODS, *map(cycle, PERIODS)}
        }
        self._disputes: Counter[int] = Counter()
        self._yields: Counter[int] = Counter()

    def weigh(self, turn: int, handle: int, faces: frozenset[int]) -> None:
        """Compare a visit with the ones before. Call it before `record`."""
        for period in PERIODS:
            self.phase(turn, period).weigh(handle, faces, self.players)

    def record(self, turn: int, handle: int, faces: frozenset[int]) -> None:
        for period in self.phases:
            self.phase(turn, period).record(turn, handle, faces)

    def phase(self, turn: int, period: int) -> Phase:
        return self.phases[period][turn % period]

    def likeliest_period(self) -> int:
        return max(PERIODS, key=lambda period: self._evidence(period) + HEAD_START * (period == 2))

    def record_dispute(self, rival: int, yielded: bool) -> None:
        self._disputes[rival] += 1
        self._yields[rival] += yielded

    def chance_of_yielding(self, rival: int) -> float:
        """Laplace's rule of succession, which starts from an even chance."""
        return (self._yields[rival] + 1) / (self._disputes[rival] + 2)

    def _evidence(self, period: int) -> float:
        # Beforehand, each phase is as likely to be for wandering as for homes.
        return sum(math.log((1 + math.exp(min(p.evidence, 200))) / 2) for p in self.phases[period])
