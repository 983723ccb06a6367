"""What two bots have scored so far, paired by deal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from hushroom.games import Lineup
from hushroom.match.record import GameRecord, side_scores


class Tally:
    def __init__(self, pair: Sequence[str]) -> None:
        self.pair = pair
        self.deals = 0
        self.scores: dict[str, list[float]] = {team: [] for team in pair}
        """For each deal that counts, the mean of that team's games on it."""
        self.outcomes: dict[str, Counter[str]] = {team: Counter() for team in pair}
        self.faults: Counter[str] = Counter()
        self.first_faults: dict[str, str] = {}

    def add_deal(self, games: Iterable[tuple[Lineup, GameRecord]]) -> None:
        """A deal counts for neither bot if one of them lacks a score in one of its games."""
        self.deals += 1
        scores: dict[str, list[float]] = defaultdict(list)
        whole = True
        for lineup, record in games:
            for team, score in side_scores(lineup, record.scores).items():
                if team in self.pair:
                    self.outcomes[team][record.outcome] += 1
                    scores[team].append(score or 0)
                    whole &= score is not None
            for fault in record.faults:
                team = lineup.team_at(fault.seat)
                self.faults[team] += 1
                where = f"deal {record.deal}, turn {fault.turn}"
                self.first_faults.setdefault(team, f"{where}: {fault.message}")
        for team in self.pair if whole else ():
            self.scores[team].append(fmean(scores[team]))

    def differences(self) -> list[float]:
        """The first bot's score less the second's."""
        first, second = self.scores.values()
        return [a - b for a, b in zip(first, second, strict=True)]

    def mean(self, team: str) -> float | None:
        return fmean(self.scores[team]) if self.scores[team] else None
