"""The champion's parts against brute force, and the scripts that train and measure it."""

from itertools import combinations

import numpy as np
import pytest

from hushroom_bots.guess_my_hand.champion import tables
from hushroom_bots.guess_my_hand.champion.codebook import Codebook, Position
from hushroom_bots.guess_my_hand.champion.guessing import best_guess
from hushroom_bots.guess_my_hand.champion.opponents import overheard_weights
from hushroom_bots.guess_my_hand.champion.partner import PartnerReader, Scored
from hushroom_bots.guess_my_hand.champion.search import Clue, hands_that_fit
from scripts.guess_my_hand import measure, train
from scripts.questions.guess_my_hand import answer


def as_hands(sets, rows):
    return np.array([[row in cards for cards in sets] for row in range(rows)], np.float32)


def found(*arguments):
    hands = np.hstack(list(hands_that_fit(*arguments, np.random.default_rng(0))))
    return [tuple(np.flatnonzero(hand)) for hand in hands.T]


def test_the_search_finds_each_fitting_hand_once():
    guesses = [({0, 1, 2, 3, 9, 10, 11, 20}, 4), ({2, 3, 4, 5, 12, 17, 24}, 3)]
    clues = [Clue(sum(1 << card for card in cards), count) for cards, count in guesses]
    every_hand = (hidden + tuple(range(18, 25)) for hidden in combinations(range(18), 6))
    fitting = [
        hand
        for hand in every_hand
        if all(len(cards.intersection(hand)) == count for cards, count in guesses)
    ]
    assert len(fitting) > 1000
    assert sorted(found(18, 7, clues, 10**6)) == fitting


@pytest.mark.parametrize(("unseen", "shown"), [(36, 1), (30, 3)])
def test_a_search_that_stops_early_favours_no_card(unseen, shown):
    hands = found(unseen, shown, [], 10_000)
    assert 10_000 <= len(hands) < 13_000
    shares = as_hands(hands, unseen).mean(axis=1)
    assert shares == pytest.approx((13 - shown) / unseen, abs=0.04)


def test_every_rule_picks_exactly_one_held_and_unexposed_card():
    rng, codebook = np.random.default_rng(0), Codebook()
    for place, card in enumerate(rng.permutation(52)[:48].tolist()):
        shown = codebook.history[place % 4 :: 4]
        hidden = np.flatnonzero(~codebook.positions[-1].exposed)
        dealt = [{*shown, *rng.choice(hidden, 13 - len(shown), False)} for _ in range(30)]
        merits = codebook.rule(place).for_rows(np.arange(52))(as_hands(dealt, 52))
        assert ((merits == merits.max(axis=0)).sum(axis=0) == 1).all()
        for hand, pick in zip(dealt, merits.argmax(axis=0), strict=True):
            assert pick in hand and pick not in shown
        codebook.record(card)


def test_the_reader_offers_hands_even_if_its_sample_holds_none_that_fit():
    codebook = Codebook()
    for card in range(8):
        codebook.record(card)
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


def test_overheard_weights_average_one_when_the_opponents_mean_nothing():
    log_odds = np.random.default_rng(0).integers(-60, 20, (4, 52))
    position = Position(np.arange(52) >= 8, log_odds)  # two cards left in each hand
    weights = []
    for mine in combinations(range(8), 2):
        unseen = np.setdiff1d(range(8), mine)
        hands = as_hands(list(combinations(range(6), 2)), 6)
        weights += overheard_weights(position, 0, unseen, hands).tolist()
    assert np.mean(weights) == pytest.approx(1)
    assert np.std(weights) > 0.01


def test_training_writes_tables_whose_first_card_describes_the_hand(tmp_path, monkeypatch):
    path = tmp_path / "tables.npz"
    train.save(list(train.train(train.RECIPES[:1], deals=4 * train.BATCH, rounds=25)), path)
    monkeypatch.setattr(tables, "TABLES_FILE", path)
    trained = tables.trained_tables.__wrapped__()
    assert [table.news.shape for table in trained] == [(n, n) for n in (52, 51, 50, 49)]

    rng = np.random.default_rng(1)
    right = []
    for _ in range(300):
        hand = rng.choice(52, 13, False)
        table = trained[0]
        scores = table.reward[0][:, hand].sum(1) - np.delete(table.penalty[0], hand, 1).sum(1) / 1.5
        card = hand[scores[hand].argmax()]
        right.append(np.isin(np.argsort(-table.news[card])[1:13], hand).sum())
    assert np.mean(right) > 4.5  # twelve cards at random would hold 2.8


def test_measuring_names_a_constant_that_does_not_exist():
    with pytest.raises(SystemExit, match=r"Cannot set partner\.ENUF=1"):
        measure.override("partner.ENUF=1")


def test_questions_5_and_6_print_figures_and_draw_plots(tmp_path, capsys):
    answer(tmp_path, quick=True)
    printed = capsys.readouterr().out
    assert "lead from playing first" in printed
    first_turn_bits = float(printed.split("turn 1: ")[1].split()[0])
    assert 2.5 < first_turn_bits < 4.5
    assert {path.name for path in tmp_path.iterdir()} == {"playing-first.svg", "card-worth.svg"}
