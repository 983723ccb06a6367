"""Standings on planted data, where the truth is known."""

import numpy as np
import pytest

from hushroom.results.statistics import Sample, estimate, ranks, separated


def cards(rng, means, deals):
    """Each team plays 18 games on each deal, and they share the deal's luck."""
    luck = rng.normal(0, 5, deals)
    return [
        Sample(18 * (mean + luck + rng.normal(0, 6, deals)), np.full(deals, 18.0)) for mean in means
    ]


def turns(rng, means, deals):
    """Skewed, and some games do not count."""
    counts = [rng.binomial(3, 0.8, deals).astype(float) for _ in means]
    return [Sample(n * rng.geometric(1 / m, deals), n) for m, n in zip(means, counts, strict=True)]


@pytest.mark.parametrize(("plant", "deals"), [(cards, 10), (cards, 1000), (turns, 100)])
def test_intervals_cover_the_true_mean_about_95_times_in_100(plant, deals):
    rng = np.random.default_rng(1)
    intervals = [estimate(plant(rng, [60], deals)[0]) for _ in range(2000)]
    assert 0.925 < np.mean([low <= 60 <= high for _, low, high in intervals]) < 0.965


@pytest.mark.parametrize("plant", [cards, turns])
def test_ten_equal_teams_are_nearly_always_all_tied(plant):
    rng = np.random.default_rng(2)
    assert sum(bool(separated(plant(rng, [60] * 10, 50))) for _ in range(200)) <= 14


def test_a_team_that_is_three_points_better_is_separated_at_1000_deals():
    rng = np.random.default_rng(3)
    for _ in range(20):
        apart = separated(cards(rng, [63] + [60] * 9, 1000))
        assert all((0, other) in apart for other in range(1, 10))


def test_shared_luck_does_not_hide_a_steady_difference():
    luck, ones = np.random.default_rng(4).normal(60, 20, 30), np.ones(30)
    better, worse = Sample(luck + 1, ones), Sample(luck, ones)
    assert estimate(better).low < estimate(worse).high
    assert separated([better, worse, worse]) == {(0, 1), (1, 0), (0, 2), (2, 0)}


def test_too_few_games_give_no_interval_and_separate_nobody():
    assert estimate(Sample(np.zeros(3), np.zeros(3))) == (None, None, None)
    assert estimate(Sample(np.array([8.0]), np.array([2.0]))) == (4, None, None)
    assert separated([Sample(np.full(3, value), np.ones(3)) for value in (1.0, 2.0)]) == set()


def test_tied_teams_share_the_best_of_their_places():
    assert ranks(4, set()) == [1, 1, 1, 1]
    assert ranks(4, {(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)}) == [1, 2, 2, 4]
    assert ranks(3, {(0, 2)}) == [1, 1, 3]
