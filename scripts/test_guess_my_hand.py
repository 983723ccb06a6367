"""The scripts that measure the Guess My Hand champion and answer the course's questions."""

import pytest

from hushroom.running.one_game import one_game
from hushroom_bots.guess_my_hand.champion import Champion
from hushroom_bots.guess_my_hand.champion.recipes import RECIPES
from hushroom_bots.guess_my_hand.random import RandomPlayer
from scripts.guess_my_hand import measure
from scripts.questions.guess_my_hand import answer, pair


def test_partners_who_share_a_codebook_play_as_they_would_apart():
    shared, apart = (
        one_game("guess-my-hand", [bot, RandomPlayer], "7", 1) for bot in (pair(Champion), Champion)
    )
    assert shared.packed_moves == apart.packed_moves


def test_a_stranger_spoils_only_souths_exposures():
    tamper = measure.tampering("stranger-partner", 1)
    assert [tamper(1, seat) for seat in (0, 2, 2)] == [False, True, False]


@pytest.mark.parametrize("assignment", ["partner.ENUF=1", "3.thrifty=1", "5.thrift=1", "thrift"])
def test_measuring_names_a_constant_that_does_not_exist(assignment):
    with pytest.raises(SystemExit, match=f"Cannot set {assignment}"):
        measure.override(assignment)


def test_measuring_can_change_one_turns_recipe(monkeypatch):
    monkeypatch.setattr(measure, "RECIPES", recipes := list(RECIPES))
    measure.override("3.thrift=9")
    assert recipes == [*RECIPES[:2], RECIPES[2]._replace(thrift=9), RECIPES[3]]


@pytest.mark.slow
def test_questions_5_and_6_print_figures_and_draw_plots(tmp_path, capsys):
    answer(tmp_path, quick=True)
    printed = capsys.readouterr().out
    assert "lead from playing first" in printed
    first_turn_bits = float(printed.split("turn 1: ")[1].split()[0])
    assert 2.5 < first_turn_bits < 4.5
    assert {path.name for path in tmp_path.iterdir()} == {"playing-first.svg", "card-worth.svg"}
