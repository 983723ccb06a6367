import copy
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from hushroom.games import Chance


def generator():
    return Chance("seed", "deal", 1).generator()


def test_its_draws_never_change():
    rng = generator()
    drawn = rng.random(), rng.uniform(2, 4), rng.randint(1, 10**30), rng.gauss(), rng.choice("abcd")
    rng.shuffle(cards := [*range(6)])
    assert (*drawn, cards, rng.sample(range(100), 3)) == (
        0.5157630580241367,
        3.1446169466565825,
        421593880916926212402724717275,
        -0.28653589169719224,
        "c",
        [0, 1, 2, 4, 5, 3],
        [81, 36, 84],
    )


def test_they_have_the_right_distributions():
    rng, count = generator(), 6000
    assert stats.kstest([rng.gauss(3, 2) for _ in range(count)], "norm", (3, 2)).pvalue > 0.01
    assert (
        stats.kstest([rng.uniform(-1, 3) for _ in range(count)], "uniform", (-1, 4)).pvalue > 0.01
    )
    for draw in (lambda: rng.randint(-2, 3), lambda: tuple(rng.sample("abc", 3))):
        counts = Counter(draw() for _ in range(count))
        assert len(counts) == 6 and stats.chisquare([*counts.values()]).pvalue > 0.01


def test_a_copy_goes_on_alike_and_a_stream_does_not():
    (rng := generator()).random()
    assert copy.deepcopy(rng).random() == rng.random() != generator().random()
    assert Chance("seed", "deal", 1).stream("x").generator().random() != generator().random()


def test_shuffling_an_array_loses_no_row():
    generator().shuffle(rows := np.arange(20).reshape(10, 2))
    assert sorted(rows.flat) == [*range(20)] != [*rows.flat]


def test_a_set_is_refused_for_its_order():
    with pytest.raises(TypeError, match="sort it"):
        generator().sample({"a", "b"}, 1)
