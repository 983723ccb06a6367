"""The champion in whole games. Deals are seeded, and each bound is several standard errors wide."""

from functools import cache
from statistics import mean
from unittest.mock import patch

import pytest

from hushroom.running.one_game import one_game
from hushroom_bots.guess_my_hand.champion import Champion
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.example import Squeeze
from hushroom_bots.guess_my_hand.random import RandomPlayer
from tests.support import hushroom_json


def play_quickly(*arguments):
    """The two champions of a game would fit the same codebook, so they are given one."""
    with patch(f"{Champion.__module__}.Codebook", cache(Codebook)):
        return one_game("guess-my-hand", *arguments)


def counts_of(bot, seat, deal, tamper=None):
    """One seat's right cards on turns 1 to 11, with random opponents."""
    counts = []

    class Watched(bot):
        def guess(self, turn):
            if self.seat == seat:
                counts[:] = [guess.correct for guess in turn.guesses]
            return super().guess(turn)

    return counts, play_quickly([Watched, RandomPlayer], "test", deal, tamper)


def exposing_at_random(seat, turns):
    due = [(turn, seat) for turn in turns]
    return lambda *move: move in due and not due.remove(move)  # the guess that follows is spared


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.slow
def test_it_scores_far_above_the_class_record_on_either_side(side):
    games = [
        play_quickly([Squeeze, Champion] if side else [Champion, Squeeze], "test", deal)
        for deal in range(1, 6)
    ]
    assert [game.faults for game in games] == [[]] * 5
    assert mean(game.scores[side] for game in games) > 118


def test_real_processes_play_the_same_game_as_one_process():
    real = hushroom_json("play", "guess-my-hand", "champion", "random", "--seed", "7")
    assert real["games"][0]["faults"] == []
    assert real["games"][0]["scores"] == play_quickly([Champion, RandomPlayer], "7", 1).scores


def test_a_seed_fixes_every_move():
    first, again = (
        one_game("guess-my-hand", [Champion, RandomPlayer], "again", 1) for _ in range(2)
    )
    assert first.packed_moves == again.packed_moves


def test_crossing_out_gives_the_list_that_a_new_search_would():
    sizes = []

    class Checked(Champion):
        def guess(self, turn):
            if turn.number == 4:
                kept, fresh = self.read_partner(turn), self.read_partner(turn)
                fresh.full_list = None
                lists = [sorted(map(tuple, each.obedient_hands(4).T)) for each in (kept, fresh)]
                assert lists[0] == lists[1]
                sizes.append(len(lists[0]))
            return super().guess(turn)

    play_quickly([Checked, RandomPlayer], "test", 1)
    assert len(sizes) == 2 and min(sizes) > 1


@pytest.mark.parametrize("turn", [1, 3, 5])
@pytest.mark.slow
def test_partner_recovers_from_a_substituted_exposure(turn):
    counts, game = counts_of(Champion, "S", 1, exposing_at_random(0, [turn]))
    assert game.packed_moves != play_quickly([Champion, RandomPlayer], "test", 1).packed_moves
    assert game.faults == []
    assert counts[7:] == [5, 4, 3, 2]


def test_it_recovers_from_its_own_faulted_guesses():
    class Fumbling(Champion):
        def guess(self, turn):
            return [] if self.seat == "S" and turn.number <= 3 else super().guess(turn)

    counts, game = counts_of(Fumbling, "S", 2)
    assert len(game.faults) == 3
    assert counts[:3] == [None] * 3
    assert counts[7:] == [5, 4, 3, 2]


@pytest.mark.slow
def test_beside_a_stranger_it_still_learns_from_its_counts():
    games = [counts_of(Champion, "N", d, exposing_at_random(2, range(1, 13))) for d in range(1, 5)]
    assert [game.faults for _, game in games] == [[]] * 4
    assert mean(sum(counts) for counts, _ in games) > 32  # guessing at random gets 26
