"""What a comparison found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf
from statistics import fmean
from typing import Any

from hushroom.commands.compare.sequential import Difference
from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Grid, Line
from hushroom.games import Lineup
from hushroom.match.record import GameRecord, side_scores
from hushroom.results.reader import Results
from hushroom.text import counted, number, one_line

_KEYS = ("deals", "deals_counted", "bots", "difference", "low", "high", "verdict", "better")


class Tally:
    """What a pair has scored so far in its lineups, paired by deal."""

    def __init__(self, pair: Sequence[str], company: Sequence[str], lineups: list[Lineup]) -> None:
        self.pair, self.company, self.lineups = pair, company, lineups
        self.deals = 0
        self.scores: dict[str, list[float]] = {team: [] for team in self.pair}
        """For each deal that counts, the mean of that team's games on it."""
        self.outcomes: Counter[tuple[str, str]] = Counter()
        self.faults: Counter[str] = Counter()
        self.first_faults: dict[str, str] = {}

    def add_deal(self, games: Sequence[GameRecord]) -> None:
        """A deal counts for neither bot if one of them lacks a score in one of its games."""
        self.deals += 1
        scores: dict[str, list[Any]] = {team: [] for team in (*self.pair, *self.company)}
        for lineup, game in zip(self.lineups, games, strict=True):
            for team, score in side_scores(lineup, game.scores).items():
                self.outcomes[team, game.outcome] += 1
                scores[team].append(score)
            for fault in game.faults:
                self.faults[team := lineup.team_at(fault.seat)] += 1
                where = f"deal {game.deal}, turn {fault.turn}"
                self.first_faults.setdefault(team, f"{where}: {fault.message}")
        if not any(None in scores[team] for team in self.pair):
            for team in self.pair:
                self.scores[team].append(fmean(scores[team]))

    def differences(self) -> list[float]:
        """The first bot's score less the second's."""
        return [first - second for first, second in zip(*self.scores.values(), strict=True)]


class CompareResult(Result):
    def __init__(self, results: Results, tally: Tally, found: Difference, most: int) -> None:
        game, differences = results.game, tally.differences()
        self._game, self._tally, self._most = game, tally, most
        labels = [*map(game.labels, tally.lineups)]
        self._labels = {k: v for k, v in labels[0].items() if all(v == x[k] for x in labels)}
        self.game, self.seed, self.isolation = game.name, results.seed, results.isolation()
        self.deals, self.deals_counted = tally.deals, len(differences)
        self.difference, self.low, self.high, identical = found
        self.better = tally.pair[(found.sign > 0) == game.lower_is_better] if found.sign else None
        self.verdict = "different" if self.better else "identical" if identical else "unclear"
        signs = (-1, 1) if game.lower_is_better else (1, -1)
        self.bots: list[dict[str, Any]] = [
            {
                "team": team,
                "mean": fmean(tally.scores[team]) if differences else None,
                "deals_won": sum(sign * each > 0 for each in differences),
                "faults": tally.faults[team],
                **{name: tally.outcomes[team, name] for name in game.counted_outcomes},
            }
            for team, sign in zip(tally.pair, signs, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        facts = {"game": self.game, "seed": self.seed, "isolation": self.isolation}
        return facts | self._labels | {key: getattr(self, key) for key in _KEYS}

    def _blocks(self) -> Blocks:
        counts = ("deals_won", *self._game.counted_outcomes, "faults")
        rows = ([bot["team"], number(bot["mean"]), *map(bot.get, counts)] for bot in self.bots)
        header = ["Bot", "Mean", *(name.replace("_", " ").capitalize() for name in counts)]
        yield Grid(self._title(), header, rows)
        yield from self._warnings()
        yield Line(f"\n{one_line(self._difference_in_words())}")
        yield Line(one_line(self._verdict_in_words()), "bold")
        yield Line(f"To play the same games again, add --seed {self.seed}", "dim")

    def _title(self) -> str:
        game, company = self._game, self._tally.company
        title = [game.title, *(f"{key} {value}" for key, value in self._labels.items())]
        title += [f"with {' and '.join(company)}"] if company else []
        return ", ".join([*title, f"{'lower' if game.lower_is_better else 'higher'} is better"])

    def _warnings(self) -> Iterator[Line]:
        tally = self._tally
        for team, fault in tally.first_faults.items():
            text = f"{team} made {counted(tally.faults[team], 'fault')}, so run `check` on it."
            yield Line(one_line(f"{text} The first: {fault}"), "yellow")
        if left_out := self.deals - self.deals_counted:
            deals = counted(left_out, "deal")
            yield Line(f"{deals} had no score for one of the two, and count for neither.")

    def _difference_in_words(self) -> str:
        if self.difference is None:
            return "No deal gave both a score."
        deals = counted(self.deals_counted, "deal")
        text = f"{' minus '.join(self._tally.pair)}: {self.difference:+,.2f} over {deals}"
        if self.low is None or self.high is None:
            return text
        return f"{text} (95% interval {self.low:+,.2f} to {self.high:+,.2f})"

    def _verdict_in_words(self) -> str:
        if self.better:
            early = f" That was clear after {self.deals:,} of {self._most:,} deals."
            return f"{self.better} is better.{early if self.deals < self._most else ''}"
        if self.verdict == "identical":
            return "No difference: they scored the same on every deal. Is your change ever reached?"
        if self.difference is None:
            return "No verdict. Mend the faults first."
        if self.high is None:
            return "No verdict: that is too few deals. Raise --games."
        return (
            f"No clear difference: a gap under {self.high - self.difference:,.2f} is too small to "
            f"see in these deals. --games {4 * self._most} would about halve that."
        )


class Comparisons(Result):
    """One for each pair of bots and size of room, all on the same deals."""

    def __init__(self, comparisons: Sequence[CompareResult]) -> None:
        first, self.comparisons = comparisons[0], comparisons
        self.game, self.seed, self.isolation = first.game, first.seed, first.isolation
        self.deals = first.deals

    def to_dict(self) -> dict[str, Any]:
        facts = {key: getattr(self, key) for key in ("game", "seed", "isolation", "deals")}
        return facts | {"comparisons": [each.to_dict() for each in self.comparisons]}

    def _blocks(self) -> Blocks:
        for title, pairs in groupby(self.comparisons, CompareResult._title):
            yield Grid(title, ["Bot", "Mean", "Better than"], _ladder([*pairs]), left=(0, 2))
        lines = (line for each in self.comparisons for line in each._warnings())
        yield from dict.fromkeys(lines)
        yield Line(
            f"\nAfter {counted(self.deals, 'deal')}. Where neither of two bots is called better, "
            "these deals cannot tell them apart.",
            "bold",
        )
        yield Line(f"To play the same games again, add --seed {self.seed}", "dim")


def _ladder(pairs: Sequence[CompareResult]) -> Iterator[list[str]]:
    """A row for each bot, best first."""
    means: dict[str, list[float]] = {bot["team"]: [] for each in pairs for bot in each.bots}
    for bot in (bot for each in pairs for bot in each.bots if bot["mean"] is not None):
        means[bot["team"]].append(bot["mean"])
    sign = 1 if pairs[0]._game.lower_is_better else -1
    for team in sorted(means, key=lambda team: sign * fmean(means[team] or [sign * inf])):
        beaten = (t for each in pairs if each.better == team for t in each._tally.pair if t != team)
        yield [team, number(fmean(means[team]) if means[team] else None), ", ".join(beaten)]
