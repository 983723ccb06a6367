"""A competition's batches, and which of them a results file lacks.

Nothing here takes time or memory for the games that are still to come.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from hushroom.games import Division, Lineup
from hushroom.results.reader import Results, Team
from hushroom.results.store import BatchPlan
from hushroom.running.schedule import batches_of


@dataclass(frozen=True)
class Plan:
    teams: Mapping[str, Team]
    batch_size: int
    games: int
    """For each lineup."""
    breaks: tuple[int, ...] = ()

    def extended(self, games: int, results: Results) -> "Plan":
        """The stored batches stay as they are, though the last may be short."""
        last = results.last_deal()
        if games == self.games or not last:
            return replace(self, games=games)
        return replace(self, games=games, breaks=(*(b for b in self.breaks if b < last), last))

    def batches(self, division: Division) -> Iterator[BatchPlan]:
        batches = batches_of(division, self.teams, self.games, self.batch_size, self.breaks)
        return (batch._replace(listed_as=batch.lineup.teams) for batch in batches)

    def stored(self, division: Division, results: Results) -> Iterator[BatchPlan]:
        begun = replace(self, games=min(self.games, results.last_deal()))
        return (batch for batch in begun.batches(division) if results.games_of(batch.key))

    def lacking(self, division: Division, results: Results | None) -> list[tuple[Lineup, int]]:
        """The lineups that have games to play, and how many."""
        played: Counter[int] = Counter()
        for batch in self.stored(division, results) if results else ():
            played[id(batch.lineup)] += len(batch.deals)
        left = ((lineup, self.games - played[id(lineup)]) for lineup in division.lineups)
        return [(lineup, games) for lineup, games in left if games]
