"""Measures the standings at drawn tables, on planted scores. See docs/tournaments.md."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.random import Generator

from hushroom.games import Chance
from hushroom.results.company import in_average_company
from hushroom.results.ranking import Record, groups
from hushroom.results.statistics import Numbers, Sample, estimate
from hushroom.running.draw import draw_tables

STRENGTHS = np.repeat([1.0, 1.3, 1.7, 2.2], 3)
"""Of twelve teams, in four equal threes."""
SIZES = ((18, 100), (36, 12), (72, 24), (300, 20))
"""Tables, and deals."""

Rules = Callable[[Numbers], Numbers]
"""From the forms of the four at each table to their scores."""


def shared(forms: Numbers) -> Numbers:
    return np.asarray(100 * forms / forms.sum(axis=-1, keepdims=True))


def winner_takes_all(forms: Numbers) -> Numbers:
    return np.where(forms == forms.max(axis=-1, keepdims=True), 100.0, 0.0)


def weakest_link(forms: Numbers) -> Numbers:
    return np.repeat(10 * forms.min(axis=-1, keepdims=True), 4, axis=-1)


GAMES: dict[str, tuple[Rules, float]] = {
    "A shared prize, little luck": (shared, 0.05),
    "A shared prize, much luck": (shared, 0.7),
    "The winner takes all": (winner_takes_all, 0.2),
    "All get the weakest's score": (weakest_link, 0.1),
}


def scores_of(rng: Generator, rules: Rules, luck: float, teams: Numbers, deals: int) -> Numbers:
    """By deal, table and side. The first side has an advantage."""
    forms = teams * [1.2, 1, 1, 1] * rng.lognormal(0, luck, (deals, *teams.shape))
    return rules(forms)


def truth_of(rng: Generator, rules: Rules, luck: float) -> Numbers:
    """Each team's mean if every seating were played."""
    seated = rng.random((400_000, len(STRENGTHS))).argsort(axis=1)[:, :4]
    scores = scores_of(rng, rules, luck, STRENGTHS[seated], 1)[0]
    return np.bincount(seated.ravel(), scores.ravel()) / np.bincount(seated.ravel())


def trial(rng: Generator, game: str, seated: Numbers, deals: int, truth: Numbers) -> list[float]:
    """The share of intervals that cover, whether a line is false, and the number of lines."""
    teams = rng.permutation(len(STRENGTHS))[seated.astype(np.intp)]
    scores = scores_of(rng, *GAMES[game], STRENGTHS[teams], deals)
    scores *= rng.uniform(0.9, 1.1, (deals, 1, 1))  # some deals are richer
    deal, table, side = np.indices(scores.shape).reshape(3, -1)
    samples = in_average_company(table, side, teams[table, side], deal, scores=scores.ravel())
    found = {team: estimate(sample, 0) for team, sample in samples.items()}
    covered = [(low or 0) <= truth[t] <= (high or 0) for t, (_, low, high) in found.items()]
    ranks = groups(
        {str(t): Record(Sample(-s.totals, s.counts), 0 * s.counts) for t, s in samples.items()}
    )
    false = any(
        STRENGTHS[int(worse)] >= STRENGTHS[int(better)]
        for above, below in combinations(ranks, 2)
        for better in above.teams
        for worse in below.teams
    )
    return [float(np.mean(covered)), false, len(ranks) - 1]


def rows(trials: int) -> Iterator[Sequence[str]]:
    rng, names = np.random.default_rng(1), [*map(str, range(len(STRENGTHS)))]
    yield "Covered, false lines, lines", *(f"{t} tables, {deals} deals" for t, deals in SIZES)
    draws = [np.array(draw_tables(Chance("trial"), names, 4, t), float) for t, _ in SIZES]
    for game, (rules, luck) in GAMES.items():
        truth, cells = truth_of(rng, rules, luck), []
        for seated, (_, deals) in zip(draws, SIZES, strict=True):
            found = [trial(rng, game, seated, deals, truth) for _ in range(trials)]
            cells.append("{:.1%}, {:.1%}, {:.1f}".format(*np.mean(found, axis=0)))
        yield game, *cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="competitions for each figure")
    for cells in rows(parser.parse_args().trials):
        print(f"| {' | '.join(cells)} |", flush=True)
