"""The scripts that tune the Escape champion and answer the course's questions."""

import subprocess
from itertools import islice

import numpy as np
import pytest

from hushroom_bots.escape.champion import Champion
from hushroom_bots.escape.champion.timetable import PLANS, Kind, timetable
from hushroom_bots.escape.champion.two_seatings import WEIGHTS
from scripts.escape import learn, tune
from scripts.escape.measure import mean, time_to_escape, turns
from scripts.questions.exact import lower_bound, random_time
from tests.support import require


@pytest.mark.parametrize("players", [3, 4])
def test_the_markov_chain_agrees_with_real_random_players(players):
    measured = time_to_escape(["random"], 1000, players=players)
    assert measured.value == pytest.approx(random_time(players), abs=1.5 * measured.margin)


def test_the_markov_chain_for_players_who_may_stay():
    times = [random_time(players, may_stay=True) for players in (3, 4, 5)]
    assert times == pytest.approx([6.8519, 12.7291, 28.9902], abs=1e-4)


def test_the_lower_bound_grows_like_a_logarithm():
    assert 1 < lower_bound(3) < 3
    assert lower_bound(4000) - lower_bound(400) == pytest.approx(np.log(10), abs=0.1)


def test_the_learner_plays_the_same_strategy_as_the_bot(tmp_path):
    require("c++")
    command = [learn.build(tmp_path), "4", "1", "20000", "0", WEIGHTS / "4.txt"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == (WEIGHTS / "4.txt").read_text()
    bot = mean(turns([Champion], 2000, "tests", players=4))
    assert float(done.stderr.split()[0]) == pytest.approx(bot.value, abs=1.5 * bot.margin)


def test_the_tuner_only_tries_plans_that_can_end_a_game():
    rng = np.random.default_rng(1)
    for _ in range(50):
        plan = tune.rounded(np.array(PLANS[0]) + 3 * rng.normal(size=np.shape(PLANS[0])))
        kinds = {slot.kind for slot in islice(timetable(plan), 300, 500)}
        assert {Kind.SCOUT, Kind.CLAIM} <= kinds


def test_the_tuner_moves_the_plan():
    assert tune.search(12, batches=4, games=10) != PLANS[0]
