"""A test of paired differences that may be looked at several times.

If two bots are alike, each deal's difference is as likely to have one sign as the other. Given
their sizes, sum(d) / sqrt(sum(d^2)) is then a weighted sum of coin tosses, and its tail is at most
3.18 times the normal one (Bentkus and Dzindzalieva's bound). That holds for any number of deals and
for scores of any shape, which a t-test's level does not. ALPHA is shared out among the looks,
and among the pairs if there are several.
"""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from hushroom.results.statistics import ALPHA

FIRST_LOOK = 25
_TAIL_FACTOR = 3.18
_ROUNDING = 1e-9
_DEALS_TO_CALL_IDENTICAL = 100


class Difference(NamedTuple):
    mean: float | None
    low: float | None
    high: float | None
    identical: bool = False
    """No deal has told the two apart."""

    @property
    def sign(self) -> int:
        """0 unless the interval leaves 0 out."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > _ROUNDING) - (self.high < -_ROUNDING)


class SequentialTest:
    """It looks after FIRST_LOOK deals, each time that they double, and after the `most`."""

    def __init__(self, most: int, pairs: int = 1) -> None:
        alpha = ALPHA / pairs
        early = [FIRST_LOOK << k for k in range(most.bit_length()) if FIRST_LOOK << k < most]
        # The last look gets half, since it alone can find a small difference.
        self.looks = {deals: alpha / 2 / len(early) for deals in early}
        self.looks[most] = alpha / 2 if early else alpha
        """The chance of a false claim that each look may spend, by the deals played."""

    def look(self, deals: int, differences: Sequence[float]) -> tuple[Difference, bool]:
        """The estimate, and whether to stop. Deals that lack a score have no difference."""
        found = _estimate(differences, threshold(self.looks[deals]))
        no_news = found.identical and len(differences) >= _DEALS_TO_CALL_IDENTICAL
        return found, bool(found.sign) or no_news or deals == max(self.looks)


def threshold(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2 / _TAIL_FACTOR)


def _estimate(differences: Sequence[float], z: float) -> Difference:
    """The interval holds each m for which |sum(d - m)| <= z sqrt(sum((d - m)^2))."""
    if not differences:
        return Difference(None, None, None)
    mean, count = fmean(differences), len(differences)
    identical = all(abs(each) < _ROUNDING for each in differences)
    if count <= z * z:
        return Difference(mean, None, None, identical)
    variance = fmean((each - mean) ** 2 for each in differences)
    margin = z * sqrt(variance / (count - z * z))
    return Difference(mean, mean - margin, mean + margin, identical)
