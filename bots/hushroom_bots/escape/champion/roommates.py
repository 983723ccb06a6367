"""What a player learns about strangers: on which turns they keep a home, and who yields."""

import math
from collections import Counter

PERIODS = (2, 3, 4, 5)
# A period of 2 is the shortest that the no-repeat rule allows, and the commonest. Another must be
# this much likelier, as a logarithm, before I take it up: that needs two or three repeat meetings.
HEAD_START = 3.0
# On a turn when players keep homes, about this share of those I meet will be there next time.
# The rest are searching, or will yield.
RESIDENTS = 0.5
# Old evidence fades by this factor with each new piece, because room-mates adapt too.
FADING = 0.97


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

    def record(self, turn: int, handle: int, faces: frozenset[int], players: int) -> None:
        # A wanderer is on the same handle again only one time in `players`.
        for face in self.faces_at(handle):
            odds = 1 - RESIDENTS + (RESIDENTS * players if face in faces else 0)
            self.evidence = FADING * self.evidence + math.log(odds)
        self.visits[handle] = (turn, faces)
        self.last_met_at.update(dict.fromkeys(faces, handle))


class Roommates:
    def __init__(self, players: int) -> None:
        self.players = players
        self.phases = {period: [Phase() for _ in range(period)] for period in PERIODS}
        self._disputes: Counter[int] = Counter()
        self._yields: Counter[int] = Counter()

    def record(self, turn: int, handle: int, faces: frozenset[int]) -> None:
        for period in PERIODS:
            self.phase(turn, period).record(turn, handle, faces, self.players)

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
