"""The Escape champion, played in one process through the real rules."""

import random
import statistics
from itertools import islice, pairwise

import pytest

from hushroom.running.one_game import one_game
from hushroom.submissions.bundled import bundled_names
from hushroom_bots.escape.champion import SMALLEST_RELAY_ROOM, Champion
from hushroom_bots.escape.champion.roommates import Roommates
from hushroom_bots.escape.champion.timetable import PLANS, Kind, timetable
from tests.support import hushroom_json

ROOMMATES = sorted({*bundled_names("escape")} - {"champion"})


def turns(bots, games, seed, **settings):
    played = [one_game("escape", bots, seed, deal, **settings) for deal in range(1, games + 1)]
    assert not any(game.faults for game in played)
    return [game.scores[0] for game in played]


def mean_turns(bots, games, **settings):
    return statistics.mean(turns(bots, games, "tests", **settings))


@pytest.mark.parametrize(
    ("players", "games", "limit"), [(3, 1000, 3.3), (5, 300, 7.1), (10, 100, 15.6), (101, 10, 100)]
)
@pytest.mark.slow
def test_it_escapes_quickly(players, games, limit):
    assert mean_turns([Champion], games, players=players) < limit


@pytest.mark.parametrize("mode", ["coordinated", "independent"])
@pytest.mark.parametrize("players", [1, 2, 3, 4, 6, 9, 17, SMALLEST_RELAY_ROOM])
def test_it_is_legal_in_every_size_of_room(players, mode):
    for deal in (1, 2):
        played = one_game(
            "escape", [Champion], "tests", deal, players=players, mode=mode, max_turns=500
        )
        assert played.faults == []
        assert played.outcome == "escaped" or players == 2


@pytest.mark.parametrize(
    ("players", "mode"),
    [(3, "coordinated"), (12, "coordinated"), (50, "coordinated"), (12, "independent")],
)
def test_it_recovers_from_substituted_moves(players, mode):
    for deal in range(1, 5):
        rng = random.Random(deal)
        slips = {(rng.randint(1, players), rng.randrange(players)) for _ in range(3 * players)}
        played = one_game(
            "escape",
            [Champion],
            "tests",
            deal,
            lambda turn, seat, slips=slips: (turn, seat) in slips,
            players=players,
            mode=mode,
            max_turns=500,
        )
        assert (played.outcome, played.faults) == ("escaped", [])


def test_the_relay_stays_legal_when_one_seat_never_has_its_way():
    played = one_game(
        "escape", [Champion], "tests", 1, lambda _, seat: seat < 5, players=50, max_turns=600
    )
    assert (played.outcome, played.faults) == ("capped", [])


@pytest.mark.parametrize(
    "settings", [{"players": 8}, {"players": 50}, {"players": 6, "mode": "independent"}]
)
def test_a_seed_gives_one_game(settings):
    first, again, other = (
        one_game("escape", [Champion], seed, 1, **settings) for seed in ("a", "a", "b")
    )
    assert first.packed_moves == again.packed_moves != other.packed_moves


def test_real_processes_play_the_same_games():
    real = hushroom_json("play", "escape", "champion", "--players", 4, "--games", 3, "--seed", "a")
    scores = [game["scores"][0] for game in real["games"]]
    assert scores == turns([Champion], 3, "a", players=4)


@pytest.mark.parametrize("plan", PLANS.values())
def test_timetables_never_ask_a_crowd_to_stay(plan):
    kinds = [slot.kind for slot in islice(timetable(plan), 2000)]
    at_home = {Kind.SETTLE, Kind.CLAIM, Kind.SCOUT, Kind.ADVERT, Kind.CHECK}
    for before, kind in pairwise(kinds):
        assert kind is not Kind.CLAIM or before not in at_home
        assert not {before, kind} <= {Kind.SHOW, Kind.SPREAD}
    assert {Kind.SCOUT, Kind.ADVERT, Kind.CLAIM} <= set(kinds[-100:])


@pytest.mark.parametrize("mate", ROOMMATES)
def test_it_escapes_beside_every_bundled_bot(mate):
    scores = turns([Champion, mate], 10, "tests", players=6, max_turns=1000)
    assert max(scores) < 1000


def test_learning_a_rhythm_beats_keeping_two_homes():
    ours, theirs = (mean_turns([b, "third-turn"], 80, players=6) for b in (Champion, "two-homes"))
    assert ours < 0.85 * theirs


@pytest.mark.parametrize("period", [2, 3, 4, 5])
def test_it_reads_the_period_of_a_regular_visitor(period):
    roommates = Roommates(players=20)
    for turn in range(1, 30):
        faces = frozenset([7] if turn % period == 0 else [])
        roommates.weigh(turn, 1, faces)
        roommates.record(turn, 1, faces)
    assert roommates.likeliest_period() == period


def test_it_learns_who_yields():
    roommates = Roommates(players=6)
    for _ in range(3):
        roommates.record_dispute(2, yielded=True)
        roommates.record_dispute(3, yielded=False)
    assert [roommates.chance_of_yielding(rival) for rival in (2, 3, 4)] == [0.8, 0.2, 0.5]
