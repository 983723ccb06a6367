"""The champion in whole games. Deals are seeded, and each bound is several standard errors wide."""

from statistics import mean

import numpy as np
import pytest

from hushroom_bots.guess_my_hand.champion import Champion, opponents
from hushroom_bots.guess_my_hand.champion.bot import numbers
from hushroom_bots.guess_my_hand.example import Squeeze
from hushroom_bots.guess_my_hand.random import RandomPlayer
from scripts.guess_my_hand.measure import tampering
from scripts.inprocess import play
from tests.support import hushroom_json


def counts_of(bot, seat, deal, tamper=None):
    """One seat's right cards on turns 1 to 11, with random opponents."""
    counts = []

    class Watched(bot):
        def guess(self, turn):
            if self.seat == seat:
                counts[:] = [guess.correct for guess in turn.guesses]
            return super().guess(turn)

    return counts, play([Watched, RandomPlayer], "test", deal, tamper)


@pytest.mark.parametrize("side", [0, 1])
def test_it_scores_far_above_the_class_record_on_either_side(side):
    bots = [Champion, Squeeze] if side == 0 else [Squeeze, Champion]
    games = [play(bots, "test", deal) for deal in range(1, 6)]
    assert [game.faults for game in games] == [[]] * 5
    assert mean(game.scores[side] for game in games) > 118


def test_real_processes_play_the_same_game_as_one_process():
    real = hushroom_json("play", "guess-my-hand", "champion", "champion", "--seed", "7")
    assert real["games"][0]["faults"] == []
    assert real["games"][0]["scores"] == play([Champion, Champion], "7", 1).scores


def test_a_seed_fixes_every_move():
    first, again = (play([Champion, RandomPlayer], "again", 1) for _ in range(2))
    assert first.steps == again.steps


def test_overhearing_other_champions_favours_partners_real_cards(monkeypatch):
    monkeypatch.setattr(opponents, "SAME_CODEBOOK", 1)
    dealt, gains = {}, []

    class Listener(Champion):
        def guess(self, turn):
            dealt[self.seat] = self.dealt
            if turn.number == 2:
                hands, _ = self.read_partner(turn).possible_hands()
                position, seat = self.codebook.positions[-1], "NESW".index(self.seat)
                weights = opponents.overheard_weights(position, seat, numbers(turn.unseen), hands)
                overlap = np.isin(turn.unseen, dealt[self.partner]) @ hands
                gains.append(np.average(overlap, weights=weights) - overlap.mean())
            return turn.unseen[: turn.guess_size]

    for deal in range(1, 7):
        play([Listener, Listener], "test", deal)
    assert mean(gains) > 0.15


@pytest.mark.parametrize("turn", [1, 3, 5])
def test_partner_recovers_from_a_substituted_exposure(turn):
    due = [(turn, 0)]

    def once(*move):
        return move in due and not due.remove(move)

    counts, game = counts_of(Champion, "S", 1, once)
    assert game.steps != play([Champion, RandomPlayer], "test", 1).steps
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


def test_beside_a_stranger_it_still_learns_from_its_counts():
    games = [counts_of(Champion, "N", d, tampering("stranger-partner", d)) for d in range(1, 5)]
    assert [game.faults for _, game in games] == [[]] * 4
    assert mean(sum(counts) for counts, _ in games) > 32  # guessing at random gets 26
