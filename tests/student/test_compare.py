"""`compare`, through the real command."""

import pytest

from tests.student.bots import card_bot, folder_bot, room_bot
from tests.support import hushroom, hushroom_json

CARDS = ("--game", "guess-my-hand", "--seed", 1, "--move-time", 20)
ROOM = ("--game", "escape", "--seed", 1, "--move-time", 20)


def test_it_stops_early_alike_for_any_workers_and_keeps_both_seatings(tmp_path):
    out = tmp_path / "kept.hushroom"
    result = hushroom_json("compare", "random", "example", *CARDS, "--workers", 1, "--out", out)
    assert hushroom_json("compare", "random", "example", *CARDS, "--workers", 2) == result
    assert (result["verdict"], result["better"], result["deals"]) == ("different", "example", 25)
    assert result["low"] < result["difference"] < result["high"] < 0
    kept = {row["team"]: row for row in hushroom_json("standings", out)["standings"]}
    for bot in result["bots"]:
        assert kept[bot["team"]]["games"] == 50
        assert kept[bot["team"]]["mean"] == pytest.approx(bot["mean"], abs=0.01)


def test_lower_is_better_in_a_room_and_faults_are_pointed_out(tmp_path):
    clumsy = room_bot(tmp_path, "clumsy", grab="0")
    flags = ("--players", 4, "--max-faults", 2, "--max-turns", 99)
    shown = hushroom("compare", clumsy, "example", *ROOM, *flags).stdout
    assert "example is better. That was clear after 25 of 200 deals." in shown
    assert "clumsy minus example: +" in shown and "grabbed handle 0" in shown


def test_a_seeded_bot_is_identical_to_itself():
    result = hushroom_json("compare", "example", "example", *ROOM, "--players", 3, "--games", 25)
    assert (result["verdict"], result["better"], result["difference"]) == ("identical", None, 0)


def test_deals_that_a_room_mate_abandons_count_for_neither(tmp_path):
    mate = room_bot(tmp_path, grab="self.rng.choice(turn.legal) if self.seed % 3 else 0")
    flags = ("--with", mate, "--players", 3, "--games", 25, "--max-faults", 1)
    result = hushroom_json("compare", "example", "random", *ROOM, *flags)
    assert (result["mode"], result["verdict"]) == ("independent", "unclear")
    assert 0 < result["deals_counted"] == 25 - result["bots"][0]["abandoned"] < 25


def test_what_cannot_be_compared_is_refused(tmp_path):
    def refusal(*arguments):
        return hushroom("compare", *arguments, status=2).stderr

    assert "SyntaxError" in refusal(card_bot(tmp_path, top="def"), "random", *CARDS)
    mixer = folder_bot(tmp_path / "mixer", 'only = {mode = "independent"}')
    assert "only with mode = independent" in refusal(mixer, "random", *ROOM)
    assert "--with" in refusal("random", "random", *CARDS, *2 * ("--with", "random"))
