"""The runner's count of strikes, in the order of the schedule."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from hushroom.match.record import GameRecord
from hushroom.results.store import BatchPlan
from hushroom.running.strikes import Strikes


class Quarantine:
    """Each division has a count of its own. So have its games with a yardstick, which must not
    move anybody's grade."""

    def __init__(self, limit: int, yardsticks: Collection[str] = ()) -> None:
        self._yardsticks = set(yardsticks)
        self._strikes: dict[tuple[str, bool], Strikes] = defaultdict(lambda: Strikes(limit))

    def strikes(self, plan: BatchPlan) -> Strikes:
        return self._strikes[plan.division, not self._yardsticks.isdisjoint(plan.lineup.teams)]

    def count(self, plan: BatchPlan, games: Iterable[GameRecord]) -> bool:
        """Count the next batch, unless it was wrong about who is in quarantine."""
        after = self.strikes(plan).copy()
        for game in games:
            if after.benched_seats(plan.lineup) != list(game.benched):
                return False
            after.add_game(plan.lineup, game)
        self.strikes(plan).counts = after.counts
        return True

    def teams(self, division: str) -> set[str]:
        return {
            team
            for of_yardsticks in (False, True)
            for team in self._strikes[division, of_yardsticks].counts
            if self._strikes[division, of_yardsticks].quarantined(team)
            and (team in self._yardsticks) == of_yardsticks
        }
