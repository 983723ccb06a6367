"""Who plays whom, and what a broken team costs."""

from collections import Counter

import pytest

from hushroom.games import Lineup
from hushroom.match.record import Fault, GameRecord
from hushroom.results.reader import open_results
from hushroom.running.strikes import Strikes
from tests.competition.classes import make_class, stored_games
from tests.support import hushroom, hushroom_json

CRASH = "__import__('os')._exit(1)"


def test_a_hanging_team_is_quarantined_at_the_same_game_with_any_number_of_workers(tmp_path):
    folder = make_class(tmp_path / "in", a="pass", b="pass", hangs="__import__('time').sleep(20)")
    flags = ("--game", "guess-my-hand", "--games", 3, "--seed", 1, "--quarantine-after", 10)
    flags += ("--move-time", 0.05, "--setup-time", 0.1)
    for workers in (1, 4):
        out = tmp_path / f"{workers}.hushroom"
        printed = hushroom("compete", folder, *flags, "--workers", workers, "--out", out).stdout
    games = stored_games(out)
    assert games == stored_games(tmp_path / "1.hushroom")
    assert [bool(game[6]) for game in games if "hangs" in game[2]] == [False] * 2 + [True] * 10
    assert "hangs (quarantined)" in printed
    rows = {row["team"]: row for row in hushroom_json("standings", out)["standings"]}
    assert (rows["hangs"]["mean"], rows["hangs"]["games"], rows["hangs"]["faults"]) == (0, 12, 12)
    assert rows["a"]["games"] == 6 and rows["a"]["mean"] > 40 and not rows["a"]["quarantined"]


def test_a_rare_fault_never_adds_up_to_quarantine():
    strikes = Strikes(20)
    for game in range(10_000):
        seats = [0] * 6 * (game % 10 == 0) + [1] * 6 * (game % 2)
        faults = [Fault(0, 1, seat, "timeout", "") for seat in seats]
        record = GameRecord(game, "", [], faults, [], [], [], [], b"", b"")
        strikes.add_game(Lineup(("rare", "often"), (0, 1)), record)
    assert (strikes.quarantined("rare"), strikes.quarantined("often")) == (False, True)


@pytest.mark.slow
def test_escape_plays_every_division_and_the_whole_field_again_when_it_changes(tmp_path):
    folder = make_class(tmp_path / "in", a="pass", b="pass", crashes=CRASH)
    out = tmp_path / "r.hushroom"
    command = ("compete", folder, "--game", "escape", "--out", out, "--games", 2, "--seed", 3)
    command += ("--rooms", 3, "--pair-seats", 1, "--with-random", "--together-seats", 2)
    command += ("--quarantine-after", 1, "--max-turns", 500)
    rows = {(row["division"], row["team"]): row for row in hushroom_json(*command)["standings"]}
    assert Counter(division for division, _ in rows) == {
        "coordinated-3": 3,
        "independent-2": 3,
        "independent-3-with-random": 3,
        "together-2-each": 2,
        "together-2-each-with-random": 2,
    }
    # The same program on the same numberings plays the same games.
    assert rows["coordinated-3", "a"]["mean"] == rows["coordinated-3", "b"]["mean"] < 500
    assert rows["coordinated-3", "crashes"]["mean"] == 500
    pairs = rows["independent-2", "a"]
    assert (pairs["games"], pairs["abandoned"], pairs["mode"]) == (2, 2, "independent")
    together = rows["together-2-each", "a"]
    assert (together["rank"], together["players"]) == (None, 4)
    with open_results(out) as results:
        first_ids = {i for n in results.game_ids() for i in results.stored_game(n).record.first_ids}
    assert first_ids == {0, 1}  # every game had fresh processes

    before = stored_games(out)
    hushroom(*command)
    assert stored_games(out, superseded=True) == before
    make_class(folder, late="pass")
    hushroom(*command)
    after = stored_games(out)
    assert [game for game in before if game not in after] == before[-4:]
    assert all("late" in game[2] for game in after if game not in before)
    assert sorted(after[-1][2]) == ["a", "b", "late", "random (house)"]


def test_a_team_that_met_only_a_yardstick_is_told_why_it_has_no_row(tmp_path):
    folder = make_class(tmp_path / "in", alone="pass")
    flags = ("--game", "guess-my-hand", "--games", 1, "--yardsticks", "random")
    printed = hushroom("compete", folder, *flags, "--out", tmp_path / "r").stdout
    assert "No game counts for alone." in printed


def test_a_yardstick_is_unranked_and_moves_nobodys_mean(tmp_path):
    folder = make_class(tmp_path / "in", a="pass", b="self.rng.random()")
    command = ("compete", folder, "--game", "guess-my-hand", "--games", 5, "--out", folder / "r")
    first = hushroom_json(*command)
    alone = first["standings"]
    assert first["excluded"] == []  # the results and their lock are not taken for teams
    yardstick, *teams = hushroom_json(*command, "--yardsticks", "example")["standings"]
    assert teams == alone
    assert (yardstick["team"], yardstick["rank"]) == ("example (yardstick)", None)
    seatings = {(game[2], game[3]) for game in stored_games(folder / "r")}
    assert len(seatings) == 30 and all((teams[::-1], deal) in seatings for teams, deal in seatings)
