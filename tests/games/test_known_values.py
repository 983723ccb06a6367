"""Values that are known by calculation, measured through real processes."""

from statistics import fmean

import pytest

from tests.support import hushroom_json, write


def play(*arguments):
    played = hushroom_json("play", *arguments, "--seed", "known")
    assert [fault for game in played["games"] for fault in game["faults"]] == []
    return played["games"]


def test_three_bots_on_their_own_first_handle_escape_at_once_in_two_games_of_nine(tmp_path):
    source = """
        from hushroom_sdk import EscapeBot

        class First(EscapeBot):
            def grab(self, turn):
                return 1

        First.run()
    """
    bot = write(tmp_path / "first.py", source)
    games = play("escape", bot, "--players", 3, "--max-turns", 1, "--games", 800)
    assert fmean(game["outcome"] == "escaped" for game in games) == pytest.approx(2 / 9, abs=0.04)


def test_half_of_random_games_for_two_are_capped():
    games = play("escape", "random", "--players", 2, "--games", 500)
    assert {tuple(game["scores"]) for game in games} == {(1, 1), (10_000, 10_000)}
    assert fmean(game["outcome"] == "capped" for game in games) == pytest.approx(0.5, abs=0.06)


def test_three_random_players_take_about_4_8_turns():
    games = play("escape", "random", "--players", 3, "--games", 800)
    assert fmean(game["scores"][0] for game in games) == pytest.approx(4.8, abs=0.4)


def test_random_cards_score_about_52():
    games = play("guess-my-hand", "random", "random", "--games", 100)
    assert fmean(score for game in games for score in game["scores"]) == pytest.approx(52, abs=1.2)
