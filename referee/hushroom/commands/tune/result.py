"""What a search found, with a plot of its trials."""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hushroom.commands.compare.result import CompareResult
from hushroom.commands.named_bots import split_values, values_after
from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Grid, Line
from hushroom.results.reader import Results
from hushroom.submissions.parameters import Parameter, Value, written
from hushroom.text import counted, number, one_line

if TYPE_CHECKING:
    from hushroom.commands.tune.search import Search

_COLUMNS, _ROWS = 56, 9
_MOST_PLOTS = 6
_KEYS = ("game", "seed", "isolation", "parameters", "defaults", "improved", "gain", "low", "high")


class TuneResult(Result):
    def __init__(
        self,
        results: Results,
        bot: str,
        tuned: Sequence[Parameter],
        defaults: Mapping[str, Value],
        search: "Search",
        test: CompareResult | None,
    ) -> None:
        self._tuned, self._search, self._test = tuned, search, test
        self._winner = bot + values_after(bot, search.best.values)
        self._rival = bot if split_values(bot)[1] else "the defaults"
        self._sign = -1 if results.game.lower_is_better else 1
        self.game, self.seed, self.isolation = results.game.name, results.seed, results.isolation()
        self.defaults, self.parameters = {**defaults}, {**defaults, **search.best.values}
        self.improved = bool(test and test.better == test.bots[0]["team"])
        found = (test.difference, test.low, test.high) if test else (None, None, None)
        self.gain, *ends = (None if each is None else self._sign * each for each in found)
        self.low, self.high = ends[:: self._sign]
        self.written_to: Path | None = None

    def to_dict(self) -> dict[str, Any]:
        trials = [
            {"parameters": t.values, "mean": t.mean, "deals": t.deals, "dropped": t.dropped}
            for t in self._search.trials
        ]
        return {key: getattr(self, key) for key in _KEYS} | {
            "written": self.written_to is not None,
            "trials": trials,
            "comparison": self._test and self._test.to_dict(),
        }

    def _blocks(self) -> Blocks:
        trials, best = self._search.trials, self._search.best
        for parameter in self._tuned[:_MOST_PLOTS] if best.mean is not None else ():
            yield Line(f"\nMean score against {parameter.name}, best at the top", "bold")
            yield from map(Line, self._plot(parameter))
        yield Line("* the winner   d the defaults   o a trial   . dropped early", "dim")
        title = f"{counted(len(trials), 'trial')}, {sum(t.dropped for t in trials)} dropped early"
        rows = ([k, written(self.defaults[k]), written(v)] for k, v in best.values.items())
        yield Grid(title, ["Parameter", "Default", "Winner"], rows)
        yield from self._test._warnings() if self._test else ()
        yield Line(f"\n{one_line(self._verdict())}", "bold")
        if self.written_to:
            yield Line(one_line(f"These are now the defaults in {self.written_to}."))
        elif self.improved:
            advice = f"Play it as {self._winner}, or make those the defaults in its bot.toml."
            yield Line(one_line(advice))
        yield Line(f"To run the same search again, add --seed {self.seed}", "dim")

    def _verdict(self) -> str:
        if not self._test:
            return "No trial beat the defaults, so they stay."
        deals = counted(self._test.deals_counted, "fresh deal")
        if self.gain is None or self.low is None or self.high is None:
            return f"No verdict from {deals}, so the defaults stay. Raise --games."
        gain = f"{self.gain:,.2f} (95% interval {self.low:,.2f} to {self.high:,.2f})"
        if self.improved:
            return f"On {deals} the winner gains {gain} over {self._rival}."
        return (
            f"On {deals} the winner's gain was {gain}. It may be luck, so the defaults stay."
            + " More --games could show a small one." * (self.gain > 0)
        )

    def _plot(self, parameter: Parameter) -> Iterator[str]:
        trials, best = self._search.trials, self._search.best
        points = [(trial, trial.mean) for trial in trials if trial.mean is not None]
        means = sorted((mean for _, mean in points), key=lambda mean: -self._sign * mean)
        top, bottom = means[0], means[len(means) * 4 // 5]  # or one disaster flattens the rest
        grid = [[" "] * _COLUMNS for _ in range(_ROWS)]
        marks = {trials[0]: "d"} | {best: "*"}
        for trial, mean in sorted(points, key=lambda p: (p[0] is best, p[0] in marks, p[0].deals)):
            row = round(min(1, (mean - top) / (bottom - top or self._sign * -1)) * (_ROWS - 1))
            column = round(_share(parameter, trial.values[parameter.name]) * (_COLUMNS - 1))
            grid[row][column] = marks.get(trial, "." if trial.dropped else "o")
        worst = number(bottom) + " or worse" * (bottom != means[-1])
        labels = [number(top), *[""] * (_ROWS - 2), worst]
        for label, cells in zip(labels, grid, strict=True):
            yield f"{label:>{len(worst) + 2}} |{''.join(cells)}".rstrip()
        ticks = [*map(written, parameter.choices or (parameter.low or 0, parameter.high or 0))]
        gap = max(1, (_COLUMNS - len("".join(ticks))) // (len(ticks) - 1))
        yield " " * (len(worst) + 3) + "+" + "-" * _COLUMNS
        yield " " * (len(worst) + 4) + one_line((" " * gap).join(ticks))


def _share(parameter: Parameter, value: Any) -> float:
    """How far along its range this value lies."""
    if parameter.choices:
        return parameter.choices.index(value) / (len(parameter.choices) - 1)
    scale: Any = log if parameter.log else float
    low, high = scale(parameter.low), scale(parameter.high)
    return float((scale(value) - low) / (high - low))
