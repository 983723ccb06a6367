"""What a comparison found."""

from collections.abc import Sequence
from typing import Any

from hushroom.commands.compare.sequential import Difference
from hushroom.commands.compare.tally import Tally
from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Grid, Line
from hushroom.games import Lineup
from hushroom.results.reader import Results
from hushroom.text import counted, number, one_line

_KEYS = ("deals", "deals_counted", "bots", "difference", "low", "high", "verdict", "better")


class CompareResult(Result):
    def __init__(
        self,
        results: Results,
        lineup: Lineup,
        company: Sequence[str],
        tally: Tally,
        found: Difference,
        most: int,
    ) -> None:
        game, differences = results.game, tally.differences()
        self._game, self._company, self._tally, self._most = game, company, tally, most
        self._labels = game.labels(lineup)
        self.game, self.seed, self.isolation = game.name, results.seed, results.isolation()
        self.deals, self.deals_counted = tally.deals, len(differences)
        self.difference, self.low, self.high, identical = found
        self.better = tally.pair[(found.sign > 0) == game.lower_is_better] if found.sign else None
        self.verdict = "different" if self.better else "identical" if identical else "unclear"
        signs = (-1, 1) if game.lower_is_better else (1, -1)
        self.bots: list[dict[str, Any]] = [
            {
                "team": team,
                "mean": tally.mean(team),
                "deals_won": sum(sign * each > 0 for each in differences),
                "faults": tally.faults[team],
                **{name: tally.outcomes[team][name] for name in game.counted_outcomes},
            }
            for team, sign in zip(tally.pair, signs, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        facts = {"game": self.game, "seed": self.seed, "isolation": self.isolation}
        return facts | self._labels | {key: getattr(self, key) for key in _KEYS}

    def _blocks(self) -> Blocks:
        game, tally = self._game, self._tally
        title = [game.title, *(f"{key} {value}" for key, value in self._labels.items())]
        title += [f"with {' and '.join(self._company)}"] if self._company else []
        title += [f"{'lower' if game.lower_is_better else 'higher'} is better"]
        counts = ("deals_won", *game.counted_outcomes, "faults")
        rows = ([bot["team"], number(bot["mean"]), *map(bot.get, counts)] for bot in self.bots)
        header = ["Bot", "Mean", *(name.replace("_", " ").capitalize() for name in counts)]
        yield Grid(", ".join(title), header, rows)
        for team, fault in tally.first_faults.items():
            text = f"{team} made {counted(tally.faults[team], 'fault')}, so run `check` on it."
            yield Line(one_line(f"{text} The first: {fault}"), "yellow")
        if left_out := self.deals - self.deals_counted:
            deals = counted(left_out, "deal")
            yield Line(f"{deals} had no score for one of the two, and count for neither.")
        yield Line(f"\n{one_line(self._difference_in_words())}")
        yield Line(one_line(self._verdict_in_words()), "bold")
        yield Line(f"To play the same games again, add --seed {self.seed}", "dim")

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
