"""The scripts that tune the Escape champion and answer the course's questions."""

import os
import shutil
import subprocess
from collections import defaultdict
from itertools import count, islice

import numpy as np
import pytest

from hushroom_bots.escape.champion import Champion
from hushroom_bots.escape.champion.relay import Relay
from hushroom_bots.escape.champion.timetable import PLANS, Kind, timetable
from hushroom_bots.escape.champion.two_seatings import WEIGHTS
from hushroom_sdk import EscapeTurn
from scripts.escape import tune
from scripts.escape.compiler import build
from scripts.escape.measure import mean, time_to_escape, turns
from scripts.questions.exact import lower_bound, random_time

needs_compiler = pytest.mark.skipif(
    not shutil.which("c++") and not os.environ.get("CI"), reason="needs c++, which is not installed"
)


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


@needs_compiler
@pytest.mark.slow
def test_the_learner_plays_the_same_strategy_as_the_bot(tmp_path):
    command = [build("learn_weights", tmp_path), "4", "1", "20000", "0", WEIGHTS / "4.txt"]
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


@pytest.fixture(scope="module")
def play_relay(tmp_path_factory):
    return build("play_relay", tmp_path_factory.mktemp("relay"))


class SimulatorRandom:
    """The random numbers that play_relay.cpp gives to a seat."""

    def __init__(self, seats_so_far):
        mixed = seats_so_far * 0x9E3779B97F4A7C15 % 2**64
        self.state = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9

    def random(self):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 40) / 2**24

    def randrange(self, stop):
        return int(self.random() * stop)

    def randint(self, low, high):
        return low + self.randrange(high - low + 1)


def turns_of_the_bot(players, plan, seeds):
    """One game in which, as in the simulator, every seat has the same numbering."""
    bots = [Relay(players, SimulatorRandom(next(seeds)), plan) for _ in range(players)]
    held, crowds = [None] * players, defaultdict(list)
    for turn in count(1):
        for seat, bot in enumerate(bots):
            others = [other for other in crowds[held[seat]] if other != seat]
            view = {"turn": turn, "held": held[seat], "others": others, "time_ms": None}
            view["forbidden"] = held[seat] if others else None
            held[seat] = bot.grab(EscapeTurn(view, players))
        crowds = defaultdict(list)
        for seat, handle in enumerate(held):
            crowds[handle].append(seat)
        if len(crowds) == players:
            return turn


@needs_compiler
@pytest.mark.parametrize("plan", [PLANS[0], PLANS[max(PLANS)]])
def test_the_simulator_plays_the_same_games_as_the_bot(play_relay, plan):
    seeds = count(1)
    with tune.simulator(play_relay, 60) as room:
        fast = room.turns(tune.Trial(plan), games=8)
    assert fast == [turns_of_the_bot(60, plan, seeds) for _ in range(8)]


@needs_compiler
def test_the_tuner_moves_the_plan(play_relay):
    with tune.simulator(play_relay, 12) as room:
        assert tune.search(room, batches=4, games=10) != PLANS[0]
