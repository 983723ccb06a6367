"""Measures the standings on planted scores, where the truth is known. See docs/standings.md."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.random import Generator

from hushroom.results.ranking import Record, groups
from hushroom.results.statistics import Numbers, Sample, estimate, is_rough

CAP = 10_000.0
DEALS = (5, 20, 100, 1000)

Shape = Callable[[Generator, int], Numbers]


def normal(mean: float) -> Shape:
    return lambda rng, deals: rng.normal(mean, 8, deals)


def geometric(mean: float, disasters: float = 0) -> Shape:
    return lambda rng, deals: np.where(
        rng.random(deals) < disasters, CAP, np.minimum(CAP, rng.geometric(1 / mean, deals))
    )


def lognormal(shape: float) -> Shape:
    return lambda rng, deals: np.minimum(CAP, 1 + rng.lognormal(2, shape, deals))


SHAPES = {
    "Normal": normal(60),
    "Geometric": geometric(20),
    "Geometric, a quarter capped": geometric(7200),
    "Lognormal, shape 1": lognormal(1),
    "Lognormal, shape 1.5": lognormal(1.5),
    "25% disasters": geometric(4, 0.25),
    "2% disasters": geometric(4, 0.02),
}
# Each lists its teams from best to worst. Equal teams are the same object.
FIELDS = {
    "2 equal teams, normal": [normal(60)] * 2,
    "2 equal teams, 50% disasters": [geometric(4, 0.5)] * 2,
    "3 equal teams, geometric": [geometric(20)] * 3,
    "12 equal teams, lognormal": [lognormal(1.5)] * 12,
    "5 equal teams, 25% disasters": [geometric(4, 0.25)] * 5,
    "40 equal teams, 2% disasters": [geometric(4, 0.02)] * 40,
    "6 equal pairs, close together": [each for n in range(6) for each in [normal(60 + 4 * n)] * 2],
    "6 equal pairs, far apart": [each for n in range(6) for each in [normal(60 + 60 * n)] * 2],
    "4 sound teams, 1 with 25% disasters": [geometric(4)] * 4 + [geometric(4, 0.25)],
    "8 sound teams, 2 with 15% disasters": [geometric(4)] * 8 + [geometric(4, 0.15)] * 2,
    "3 quick teams with 2% disasters, 3 slow": [geometric(4, 0.02)] * 3 + [geometric(300)] * 3,
}


def coverage(rng: Generator, shape: Shape, deals: int, trials: int) -> str:
    truth = float(shape(rng, 4_000_000).mean())
    covered = marked = 0
    for _ in range(trials):
        found = estimate(Sample(shape(rng, deals), np.ones(deals)), 1, CAP)
        assert found.low is not None and found.high is not None
        covered += (hit := found.low <= truth <= found.high)
        marked += hit or is_rough(found, deals, CAP)
    return f"{covered / trials:.1%}" + f" ({marked / trials:.1%})" * (covered < 0.93 * trials)


def separations(rng: Generator, field: Sequence[Shape], deals: int, trials: int) -> str:
    merits = [field.index(shape) for shape in field]
    wrong = unmarked = lines = 0
    for _ in range(trials):
        scores = (shape(rng, deals) for shape in field)
        records = {
            str(team): Record(Sample(own, np.ones(deals)), (own == CAP).astype(float))
            for team, own in enumerate(scores)
        }
        found = groups(records)
        wronged = [
            team not in below.unsure
            for above, below in combinations(found, 2)
            for team in below.teams
            if merits[int(team)] <= max(merits[int(other)] for other in above.teams)
        ]
        wrong, unmarked = wrong + bool(wronged), unmarked + any(wronged)
        lines += len(found) - 1
    remark = f" ({unmarked / trials:.1%})" * (wrong > 0.05 * trials)
    return f"{wrong / trials:.1%}{remark}, {lines / trials:.1f}"


def tables(trials: int) -> Iterator[Sequence[str]]:
    rng, columns = np.random.default_rng(1), [f"{deals:,} deals" for deals in DEALS]
    yield "Intervals that cover the mean (or are marked)", *columns
    for name, shape in SHAPES.items():
        yield name, *(coverage(rng, shape, deals, 4 * trials) for deals in DEALS)
    yield "Tables with a false separation (that is not marked), and lines drawn", *columns
    for name, field in FIELDS.items():
        yield name, *(separations(rng, field, deals, trials) for deals in DEALS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="tables for each figure")
    for cells in tables(parser.parse_args().trials):
        print(f"| {' | '.join(cells)} |", flush=True)
