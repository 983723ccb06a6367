"""Means, intervals and tests. The deal is the unit, since games on one deal share its luck."""

import hashlib
from functools import cache
from math import exp, fsum, inf, sqrt
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
ENOUGH_DEALS = 20
"""With fewer, an interval covers less often than it claims."""

_DEALS_TO_SHOW_A_SHAPE = 10
_UNSEEN_TAIL = 2.5  # with less, 20 deals cover a lognormal of shape 1.5 under 93% of the time
_CAUTION_WITH_FEW_DEALS = 5
_COINS, _TOSSES = 128, 2**14
_ROUNDING = 1e-9

Numbers = NDArray[np.float64]


class Sample(NamedTuple):
    """One team's scores, summed by deal. The arrays of all teams line up."""

    totals: Numbers
    counts: Numbers

    @property
    def deals(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def mean(self) -> float:
        return fsum(self.totals) / float(self.counts.sum())

    def on(self, deals: NDArray[np.bool_]) -> "Sample":
        return Sample(self.totals[deals], self.counts[deals])

    def by_deal(self) -> Numbers:
        """A score for each deal with a game. One with more games lies further from their mean."""
        played, mean = self.on(self.counts > 0), self.mean
        return mean + (played.totals - mean * played.counts) / float(played.counts.mean())


class Estimate(NamedTuple):
    mean: float | None
    low: float | None
    high: float | None


def estimate(sample: Sample, least: float = -inf, most: float = inf) -> Estimate:
    """The mean of all games, with an interval that stays within the possible scores.

    Each end comes from a Bayesian bootstrap with one more deal, at that end. For scores of only
    two values, such as a quick escape and the cap, that is Clopper and Pearson's interval.
    """
    if sample.deals < 2:
        return Estimate(sample.mean if sample.deals else None, None, None)
    mean, scores = sample.mean, sample.by_deal()
    lowest, highest = float(scores.min()), float(scores.max())
    # Skewed scores go on beyond what has been seen, on their long side.
    reach = _UNSEEN_TAIL * (highest + lowest - 2 * mean)
    low = _quantile_of_mean(np.append(scores, max(least, lowest + min(reach, 0))), ALPHA / 2)
    high = _quantile_of_mean(np.append(scores, min(most, highest + max(reach, 0))), 1 - ALPHA / 2)
    if len(scores) < _DEALS_TO_SHOW_A_SHAPE:
        student = float(special().stdtrit(len(scores) - 1, 1 - ALPHA / 2))
        margin = student * float(scores.std(ddof=1)) / sqrt(len(scores))
        low, high = min(low, mean - margin), max(high, mean + margin)
    return Estimate(mean, min(mean, max(low, least)), max(mean, min(high, most)))


def is_rough(found: Estimate, deals: int, worst: float) -> bool:
    """Whether the deals are too few to trust the interval: one disaster would leave it."""
    if found.mean is None or found.low is None or found.high is None:
        return False
    shaken = (found.mean * deals + worst) / (deals + 1) if abs(worst) < inf else found.mean
    return deals < ENOUGH_DEALS or not found.low - _ROUNDING <= shaken <= found.high + _ROUNDING


def differences(first: Sample, second: Sample) -> Numbers:
    """On each deal that both played."""
    shared = (first.counts > 0) & (second.counts > 0)
    if not shared.any():
        return np.zeros(0)
    found = first.on(shared).by_deal() - second.on(shared).by_deal()
    return np.where(abs(found) > _ROUNDING, found, 0)


def strength(gaps: Numbers) -> float:
    """How far above 0 the differences are, in standard errors, if their signs were random."""
    size = sqrt(float(np.square(gaps).sum()))
    return float(gaps.sum()) / size if size else 0.0


def is_positive(gaps: Numbers, level: float) -> bool:
    """Fisher's paired permutation test, on one side.

    If two teams are alike, each deal's difference is as likely to have one sign as the other,
    whatever the shape of the scores. Sums of deals are too, so many deals share one coin.
    """
    sums = np.bincount(np.arange(len(gaps)) % _COINS, gaps).astype(np.float64)
    if (z := strength(sums)) <= 1:
        return False
    if exp(-z * z / 2) <= level or _is_overwhelming(gaps, level):  # the first is Hoeffding's bound
        return True
    turned = (sums / abs(sums).max()) @ _tosses()[: len(sums)]
    return bool((np.count_nonzero(turned <= _ROUNDING) + 1) / (_TOSSES + 1) <= level)


def far_worse(cost: Any, other: Any) -> Any:
    """Twice the turns, or half the points. A cost is a score turned so that lower is better."""
    return (cost > other) & (cost - other >= np.maximum(abs(cost), abs(other)) / 2)


def special() -> ModuleType:
    import scipy.special  # it takes longer to load than many commands take to run

    return scipy.special


def _is_overwhelming(gaps: Numbers, level: float) -> bool:
    """Signs alone prove nothing in a few deals, even for 120 points against 50 on each.

    Equal teams can also differ steadily by luck, if one is capped whenever the other is not. That
    has a chance of at most a quarter on each deal.
    """
    if gaps.min() <= 0 or 0.25 ** len(gaps) > level or np.ptp(gaps) < _ROUNDING:
        return False
    student = float(gaps.mean() / gaps.std(ddof=1)) * sqrt(len(gaps))
    return bool(special().stdtr(len(gaps) - 1, -student) <= level / _CAUTION_WITH_FEW_DEALS)


def _quantile_of_mean(scores: Numbers, share: float) -> float:
    """Of a mean with flat Dirichlet weights, from the beta distribution that has its moments."""
    lowest, span = float(scores.min()), float(np.ptp(scores))
    if span < _ROUNDING:
        return lowest
    unit = (scores - lowest) / span
    mean = float(unit.mean())
    weight = mean * (1 - mean) * (len(unit) + 1) / float(unit.var()) - 1
    return lowest + span * float(special().betaincinv(mean * weight, (1 - mean) * weight, share))


@cache
def _tosses() -> Numbers:
    """From a hash, since numpy's random numbers may change with its version, and ranks must not."""
    noise = hashlib.shake_128(b"tosses").digest(_TOSSES * _COINS // 8)
    return np.unpackbits(np.frombuffer(noise, np.uint8)).reshape(_COINS, _TOSSES).astype(np.float64)
