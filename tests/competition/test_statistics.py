"""Intervals and ranks on planted scores, where the truth is known."""

import numpy as np
import pytest
from scipy import stats

from hushroom.commands.compare.sequential import SequentialTest
from hushroom.results.ranking import Record, groups
from hushroom.results.statistics import Sample, estimate, is_positive, is_rough

CAP = 10_000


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


def long_tails(rng, means, deals):
    return [Sample(rng.lognormal(np.log(m) - 0.5, 1, deals), np.ones(deals)) for m in means]


def crashes(rng, means, deals):
    """4 turns, or the cap."""
    struck = [rng.random(deals) < (mean - 4) / (CAP - 4) for mean in means]
    return [
        Sample(np.where(own, CAP, rng.geometric(0.25, deals)) * 1.0, np.ones(deals))
        for own in struck
    ]


def split(samples):
    """The teams' numbers, in groups from the lowest mean."""
    records = {team: Record(each, 1.0 * (each.totals == CAP)) for team, each in enumerate(samples)}
    return [sorted(group.teams) for group in groups(records)]


@pytest.mark.parametrize(
    ("plant", "mean", "deals"),
    [(cards, 60, 5), (cards, 60, 1000), (turns, 60, 20), (long_tails, 60, 20), (crashes, 2500, 20)],
)
def test_intervals_cover_the_true_mean_and_only_possible_scores(plant, mean, deals):
    rng = np.random.default_rng(1)
    found = [estimate(plant(rng, [mean], deals)[0], 1, CAP) for _ in range(600)]
    assert 0.93 <= np.mean([low <= mean <= high for _, low, high in found]) < 0.995
    assert all(1 <= low <= middle <= high <= CAP for middle, low, high in found)


def test_an_interval_that_misses_rare_disasters_is_marked():
    rng = np.random.default_rng(1)
    found = [estimate(crashes(rng, [200], 20)[0], 1, CAP) for _ in range(300)]
    missed = [each for each in found if not each.low <= 200 <= each.high]
    assert len(missed) > 150 and sum(not is_rough(each, 20, CAP) for each in missed) < 10
    assert not is_rough(estimate(cards(rng, [60], 100)[0], 0, 156), 100, 0)


@pytest.mark.parametrize("disasters", [1, 5, 19])
def test_two_scores_give_the_exact_binomial_interval(disasters):
    found = estimate(Sample(1.0 * (np.arange(20) < disasters), np.ones(20)), 0, 1)
    assert found[1:] == pytest.approx(stats.binomtest(disasters, 20).proportion_ci())


@pytest.mark.parametrize("seed", range(4))
def test_the_paired_test_agrees_with_scipys_exact_one(seed):
    gaps = np.random.default_rng(seed).exponential(1, 11) - 0.3
    exact = stats.permutation_test(
        (gaps,), np.sum, permutation_type="samples", alternative="greater"
    ).pvalue
    assert is_positive(gaps, exact * 1.2 + 0.001) and not is_positive(gaps, exact * 0.7)


@pytest.mark.parametrize(
    ("plant", "means"),
    [
        (cards, [60] * 2),
        (turns, [60] * 10),
        (crashes, [2500] * 5),
        (crashes, [200] * 40),
        (cards, [60, 60, 65, 65, 90, 90]),
    ],
)
def test_equal_teams_are_parted_in_under_one_table_in_twenty(plant, means):
    rng = np.random.default_rng(2)
    tables = [split(plant(rng, means, 20)) for _ in range(200)]
    distinct = [sum(len({means[team] for team in group}) for group in each) for each in tables]
    assert sum(count > len(set(means)) for count in distinct) <= 10


def test_a_team_that_is_three_points_apart_is_separated_at_1000_deals():
    rng = np.random.default_rng(3)
    assert all(split(cards(rng, [57] + [60] * 9, 1000))[0] == [0] for _ in range(10))


def test_shared_luck_does_not_hide_a_steady_difference():
    luck, ones = np.random.default_rng(4).normal(60, 20, 30), np.ones(30)
    lower, higher = Sample(luck, ones), Sample(luck + 1, ones)
    assert estimate(higher).low < estimate(lower).high
    assert split([higher, lower, higher]) == [[1], [0, 2]]


def test_an_overwhelming_gap_needs_only_a_few_deals():
    rng = np.random.default_rng(6)
    assert split(cards(rng, [6, *[120] * 7], 6)) == [[0], [*range(1, 8)]]
    assert sum(len(split(crashes(rng, [5000] * 2, 3))) > 1 for _ in range(400)) <= 20


def test_too_few_games_give_no_interval_and_separate_nobody():
    assert estimate(Sample(np.zeros(3), np.zeros(3))) == (None, None, None)
    assert estimate(Sample(np.array([8.0]), np.array([2.0]))) == (4, None, None)
    assert split([Sample(np.full(3, value), np.ones(3)) for value in (1.0, 2.0)]) == [[0, 1]]


def test_compare_finds_a_bot_that_crashes_in_a_quarter_of_its_games():
    rng = np.random.default_rng(5)
    for _ in range(20):
        flaky, sound = crashes(rng, [2500, 4], 200)
        gaps, test = [*(flaky.totals - sound.totals)], SequentialTest(200)
        looks = (test.look(deals, gaps[:deals]) for deals in test.looks)
        assert next(found for found, enough in looks if enough).sign == 1
