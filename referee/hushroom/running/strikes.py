"""When a broken team stops being launched. A batch takes its count to its worker."""

from collections import Counter
from collections.abc import Mapping

from hushroom.games import Lineup
from hushroom.match.record import GameRecord

COSTLY_KINDS = ("timeout", "crash", "limit")
MOST_COUNTED_IN_A_GAME = 5


class Strikes:
    """Each team's count of the faults that waste everybody's time.

    A game without one takes one off, so that a rare fault never adds up over a long competition.
    A limit of 0 quarantines nobody.
    """

    def __init__(self, limit: int, counts: Mapping[str, int] | None = None) -> None:
        self.limit = limit
        self.counts = dict(counts or {})

    def copy(self) -> "Strikes":
        return Strikes(self.limit, self.counts)

    def quarantined(self, team: str) -> bool:
        return 0 < self.limit <= self.counts.get(team, 0)

    def benched_seats(self, lineup: Lineup) -> list[int]:
        teams = filter(self.quarantined, lineup.teams)
        return sorted(seat for team in teams for seat in lineup.seats_of(team))

    def add_game(self, lineup: Lineup, game: GameRecord) -> None:
        if not self.limit:
            return
        costly = Counter(lineup.team_at(f.seat) for f in game.faults if f.kind in COSTLY_KINDS)
        for team in lineup.teams:
            if not self.quarantined(team):
                change = min(costly[team], MOST_COUNTED_IN_A_GAME) or -1
                self.counts[team] = max(0, self.counts.get(team, 0) + change)
