"""The stopping rule of `compare`, on planted differences."""

import numpy as np
import pytest
from scipy.stats import binom

from hushroom.commands.compare.sequential import SequentialTest, threshold

TRIALS = 1000
MOST = 200

# Each draws one bot's scores.
SCORES = {
    "normal": lambda rng, size: rng.normal(52, 6, size),
    "skewed": lambda rng, size: rng.geometric(1 / 30, size),
    "now and then capped": lambda rng, size: np.where(
        rng.random(size) < 0.02, 10_000, rng.geometric(1 / 30, size)
    ),
    "escaped or capped": lambda rng, size: np.where(rng.random(size) < 0.5, 1, 10_000),
    "nearly constant": lambda rng, size: 3 + (rng.random(size) < 0.03),
    "constant": lambda rng, size: np.full(size, 3),
}


def until_it_stops(differences):
    test = SequentialTest(len(differences))
    for deals in test.looks:
        found, enough = test.look(deals, differences[:deals])
        if enough:
            return found, deals
    raise AssertionError("the last look must stop")


def planted(shape, gap=0.0):
    rng, draw = np.random.default_rng(5), SCORES[shape]
    differences = gap + draw(rng, (TRIALS, MOST)) - draw(rng, (TRIALS, MOST))
    return [until_it_stops(trial) for trial in differences.tolist()]


@pytest.mark.parametrize("shape", SCORES)
def test_a_bot_is_rarely_found_to_differ_from_itself(shape):
    claims = sum(found.sign != 0 for found, _ in planted(shape))
    print(f"{shape}: {claims} false claims in {TRIALS} trials")
    assert claims <= 0.05 * TRIALS


@pytest.mark.parametrize(("gap", "share_found", "mean_deals"), [(2, 0.7, MOST), (10, 0.99, 30)])
def test_a_real_gap_is_found_and_covered_and_a_large_one_early(gap, share_found, mean_deals):
    trials = planted("normal", gap)
    found = np.mean([each.sign == 1 for each, _ in trials])
    covered = np.mean([each.low <= gap <= each.high for each, _ in trials])
    deals = np.mean([deals for _, deals in trials])
    print(f"gap {gap}: found in {found:.1%}, covered in {covered:.1%}, after {deals:.0f} deals")
    assert found >= share_found and covered >= 0.95 and deals <= mean_deals


@pytest.mark.parametrize("most", [1, 25, 26, 200, 1000, 10_000_000])
def test_the_looks_spend_five_percent_and_end_at_the_most(most):
    looks = SequentialTest(most).looks
    assert sum(looks.values()) == pytest.approx(0.05)
    assert list(looks) == sorted(looks) and max(looks) == most


@pytest.mark.parametrize("alpha", [0.05, 0.025, 0.002])
def test_the_threshold_holds_exactly_for_equal_differences(alpha):
    deals = np.arange(1, 2000)
    most_wins = np.floor((deals + threshold(alpha) * np.sqrt(deals)) / 2)
    assert (2 * binom.sf(most_wins, deals, 0.5)).max() <= alpha


def test_no_variance_and_no_data():
    assert until_it_stops([2.0] * MOST) == ((2, 2, 2, False), 25)
    assert until_it_stops([0.0] * MOST) == ((0, 0, 0, True), 100)
    assert until_it_stops([2.0] * 3) == ((2, None, None, False), 3)
    assert SequentialTest(MOST).look(25, []) == ((None, None, None, False), False)
