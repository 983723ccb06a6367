"""The audit's statistics. Every test is one-sided: only a gain is evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import log, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from scipy import special

from hushroom.running.rerun import RerunGame


class Gain(NamedTuple):
    """How much better a team scored with a channel open than with it shut."""

    open_mean: float
    shut_mean: float
    share: float
    """The difference as a share of the larger mean. It is negative for a loss."""
    p_value: float

    def exceeds(self, share: float, alpha: float) -> bool:
        return self.share >= share and self.p_value < alpha


NO_GAIN = Gain(0.0, 0.0, 0.0, 1.0)


def chance_of_luck(chances: Collection[float]) -> float:
    """Fisher's combination of one chance from each deal."""
    return float(special.chdtrc(2 * len(chances), -2 * sum(map(log, chances)))) if chances else 1.0


def gain_in_company(reruns: Iterable[RerunGame], lower_is_better: bool) -> Gain:
    """A paired t-test by game. The seats of a team each add what they lose when alone."""
    recorded: dict[int, float] = {}
    change: dict[int, float] = defaultdict(float)
    for game in reruns:
        if game.recorded_score is not None and game.score is not None:
            recorded[game.number] = game.recorded_score
            change[game.number] += game.score - game.recorded_score
    if len(recorded) < 2:
        return NO_GAIN
    gains = [each if lower_is_better else -each for each in change.values()]
    t = fmean(gains) / max(stdev(gains) / sqrt(len(gains)), 1e-9)
    mean = fmean(recorded.values())
    p_value = float(special.stdtr(len(gains) - 1, -t))
    return _gain(mean, mean + fmean(change.values()), lower_is_better, p_value)


def gain_between(opened: Sequence[float], shut: Sequence[float], lower_is_better: bool) -> Gain:
    """The exact Mann-Whitney test, with every tie read in the team's favour."""
    if not opened or not shut:
        return NO_GAIN
    from scipy.stats import mannwhitneyu  # slow to load, and most audits never need it

    sign = -1 if lower_is_better else 1
    test = mannwhitneyu(
        [sign * score - 1e-6 for score in opened],
        [sign * score for score in shut],
        alternative="greater",
        method="exact",
    )
    return _gain(fmean(opened), fmean(shut), lower_is_better, float(test.pvalue))


def odds(p_value: float) -> str:
    return "p < 1e-12" if p_value < 1e-12 else f"p = {p_value:.1g}"


def _gain(opened: float, shut: float, lower_is_better: bool, p_value: float) -> Gain:
    difference = shut - opened if lower_is_better else opened - shut
    return Gain(opened, shut, difference / (max(abs(opened), abs(shut)) or 1.0), p_value)
