"""Means, intervals and ties. The deal is the unit, since games on one deal share its luck."""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
_DEALS_TO_TRUST_A_CONSTANT = 6  # the same sign this often is a chance of 1 in 32

Numbers = NDArray[np.float64]


class Sample(NamedTuple):
    """One team's scores, summed by deal. The arrays of all teams line up."""

    totals: Numbers
    counts: Numbers


class Estimate(NamedTuple):
    mean: float | None
    low: float | None
    high: float | None


def estimate(sample: Sample) -> Estimate:
    """The mean of all games, with a Student's t interval that is clustered by deal."""
    deals = np.count_nonzero(sample.counts)
    if deals == 0:
        return Estimate(None, None, None)
    mean = _mean(sample)
    if deals == 1:
        return Estimate(mean, None, None)
    margin = float(_student().stdtrit(deals - 1, 1 - ALPHA / 2)) * _standard_error(
        _influence(sample), deals
    )
    low = mean - margin
    return Estimate(mean, max(low, 0.0) if sample.totals.min() >= 0 else low, mean + margin)


def separated(samples: Sequence[Sample]) -> set[tuple[int, int]]:
    """The pairs whose means differ, each both ways round.

    Each pair gets a t-test that is paired by deal. Holm's correction keeps the chance of any
    false difference in the whole table under ALPHA.
    """
    pairs = combinations(range(len(samples)), 2)
    tests = sorted((_p_value(samples[a], samples[b]), a, b) for a, b in pairs)
    found = set()
    for index, (p_value, a, b) in enumerate(tests):
        if p_value > ALPHA / (len(tests) - index):
            break
        found |= {(a, b), (b, a)}
    return found


def ranks(count: int, apart: set[tuple[int, int]]) -> list[int]:
    """For teams listed best first. A team shares the rank above it unless the data put more
    teams ahead of it than ahead of those that hold that rank."""
    result: list[int] = []
    most_ahead = -1
    for team in range(count):
        ahead = sum((other, team) in apart for other in range(team))
        result.append(team + 1 if ahead > most_ahead else result[-1])
        most_ahead = max(most_ahead, ahead)
    return result


def _p_value(first: Sample, second: Sample) -> float:
    deals = min(np.count_nonzero(first.counts), np.count_nonzero(second.counts))
    if deals < 2:
        return 1.0
    difference = abs(_mean(first) - _mean(second))
    error = _standard_error(_influence(first) - _influence(second), deals)
    if error < 1e-12:
        return 0.0 if difference > 1e-9 and deals >= _DEALS_TO_TRUST_A_CONSTANT else 1.0
    return 2 * float(_student().stdtr(deals - 1, -difference / error))


def _mean(sample: Sample) -> float:
    return float(sample.totals.sum() / sample.counts.sum())


def _influence(sample: Sample) -> Numbers:
    """How far each deal pulls the mean."""
    return (sample.totals - _mean(sample) * sample.counts) / float(sample.counts.sum())


def _standard_error(influence: Numbers, deals: int | np.intp) -> float:
    return sqrt(float(np.square(influence).sum()) * int(deals) / (int(deals) - 1))


def _student() -> ModuleType:
    import scipy.special  # it takes longer to load than many commands take to run

    return scipy.special
