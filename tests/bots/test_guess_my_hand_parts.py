"""The champion's parts against brute force."""

from itertools import combinations

import numpy as np
import pytest

from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.champion.guessing import best_guess
from hushroom_bots.guess_my_hand.champion.onlooker import likely_hands
from hushroom_bots.guess_my_hand.champion.partner import PartnerReader, Scored
from hushroom_bots.guess_my_hand.champion.rules import Patterns
from hushroom_bots.guess_my_hand.champion.search import Clue, Evidence, hands_that_fit


def as_hands(sets, rows):
    return np.array([[row in cards for cards in sets] for row in range(rows)], np.float32)


def found(evidence, limit):
    hands = hands_that_fit(evidence, limit, np.random.default_rng(0))
    return [tuple(np.flatnonzero(hand)) for hand in hands.T]


def test_the_search_finds_each_fitting_hand_once():
    guesses = [({0, 1, 2, 3, 9, 10, 11, 20}, 4), ({2, 3, 4, 5, 12, 17, 24}, 3)]
    clues = [Clue(np.isin(range(25), list(cards)), count) for cards, count in guesses]
    scores = np.random.default_rng(1).integers(-99, 99, (2, 25, 25))
    scores[[0, 1], [18, 19]] = 15  # or the two exposed cards would hardly ever win
    margins = [
        Patterns(scores[turn, None], np.arange(25)).margins(18 + turn, np.arange(25))
        for turn in range(2)
    ]

    def fits(hand):
        totals = scores[:, :, hand].sum(axis=2)
        return all(len(cards.intersection(hand)) == count for cards, count in guesses) and all(
            totals[turn, 18 + turn] == totals[turn, list(hand)].max() for turn in range(2)
        )

    every_hand = (hidden + tuple(range(18, 25)) for hidden in combinations(range(18), 6))
    fitting = list(filter(fits, every_hand))
    assert len(fitting) > 20
    assert sorted(found(Evidence(18, 7, clues, margins), 10**6)) == fitting


@pytest.mark.parametrize(("unseen", "shown"), [(36, 1), (30, 3)])
def test_a_search_that_stops_early_favours_no_card(unseen, shown):
    hands = found(Evidence(unseen, shown), 10_000)
    assert 9000 < len(hands) < 11_000
    shares = as_hands(hands, unseen).mean(axis=1)
    assert shares == pytest.approx((13 - shown) / unseen, abs=0.04)


def test_the_onlookers_sample_keeps_none_of_its_leaning():
    belief, share = np.tile([0.15, 0.6], 22), np.full(44, 2 / 3)
    hands = likely_hands(Evidence(44, 2), belief, share, 30_000, np.random.default_rng(0))
    assert hands[0::2].mean() == pytest.approx(11 / 44, abs=0.015)


def test_every_rule_picks_exactly_one_held_and_unexposed_card():
    rng, codebook = np.random.default_rng(0), Codebook()
    codebook.history = rng.permutation(52)[:48].tolist()  # as if every exposure were a fault's
    for place in range(1, 48, 2):
        shown, hidden = codebook.history[place % 4 : place : 4], set(range(52))
        hidden = sorted(hidden.difference(codebook.history[:place]))
        dealt = [{*shown, *rng.choice(hidden, 13 - len(shown), False)} for _ in range(30)]
        merits = codebook.rule(place).for_rows(np.arange(52))(as_hands(dealt, 52))
        assert ((merits == merits.max(axis=0)).sum(axis=0) == 1).all()
        for hand, pick in zip(dealt, merits.argmax(axis=0), strict=True):
            assert pick in hand and pick not in shown


def test_the_first_card_describes_the_hand():
    rng, codebook, right = np.random.default_rng(1), Codebook(), []
    for _ in range(300):
        hand = rng.choice(52, 13, False)
        codebook.history = [hand[codebook.rule(0).for_rows(hand)(np.ones((13, 1))).argmax()]]
        right.append(np.isin(np.argsort(-codebook.belief_after(0))[1:13], hand).sum())
    assert np.mean(right) > 4.5  # twelve cards at random would hold 2.8


def test_the_reader_offers_hands_even_if_its_sample_holds_none_that_fit():
    codebook = Codebook()
    codebook.history = list(range(8))
    perfect = Scored(turn=1, named=[4, *range(21, 32)], correct=12)
    unseen = np.arange(19, 52)
    reader = PartnerReader(codebook, 0, unseen, [perfect], np.random.default_rng(0))
    hands, weights = reader.possible_hands()
    assert len(weights) > 1
    assert (hands.sum(axis=0) == 11).all()


def test_a_guess_gives_up_a_little_to_tell_two_hands_apart():
    # Rows 0 to 7 are certain, so turn 3's guess has two more to name. The likeliest two, 8 and 10,
    # would score 1 from either of the first two hands, and so teach nothing.
    rests = [{8, 9}, {10, 11}, {8, 10}]
    hands = as_hands([{*range(8), *rest} for rest in rests], 12)
    guess = set(best_guess(hands, np.array([0.49, 0.49, 0.02]), turn=3))
    assert guess - set(range(8)) in rests[:2]
