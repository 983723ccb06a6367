"""The course's own tournament, and teams' names."""

import random
import shutil

import pytest

from tests.competition.classes import bot_source, make_class, stored_games
from tests.support import ROOT, hushroom, hushroom_json, write

FLAKY = "assert self.seed % 3 or __import__('os')._exit(1)"


@pytest.mark.slow
def test_renaming_the_teams_only_renames_the_standings(tmp_path):
    bots = ["pass", "pass", "self.rng.random()", FLAKY]
    flags = ("--game", "escape", "--rooms", "", "--pair-seats", 2, "--games", 3, "--seed", "s")
    flags += ("--quarantine-after", 4, "--max-turns", 200)
    tables = []
    for names in ("abcd", "dcba", "".join(random.Random(3).sample("wxyz", 4))):
        folder = make_class(tmp_path / names, **dict(zip(names, bots, strict=True)))
        rows = hushroom_json("compete", folder, *flags, "--out", folder / "r")["standings"]
        for row in rows:
            row["tied_with"] = sorted(map(names.index, row["tied_with"]))
        keys = ("rank", "mean", "low", "high", "games", "faults", "quarantined", "tied_with")
        tables.append({names.index(row["team"]): [row[key] for key in keys] for row in rows})
    assert tables[0] == tables[1] == tables[2]
    assert tables[0][0][:5] == tables[0][1][:5] and tables[0][3][6]


def coordinated_only(folder, *teams):
    for team in teams:
        write(folder / team / "bot.py", bot_source())
        write(folder / team / "bot.toml", 'run = "python bot.py"\nonly = { mode = "coordinated" }')
    return ("compete", folder, "--game", "escape", "--games", 2, "--out", folder / "r")


def test_a_setting_that_yields_no_division_says_so_and_a_team_can_be_entered(tmp_path):
    command = (*coordinated_only(tmp_path, "g1c", "g2c"), "--rooms", 3, "--pair-seats", "")
    command += ("--together-seats", 1, "--with-random", "--solo-seats", "1,2", "--max-turns", 50)
    notes = [line for line in hushroom(*command).stderr.splitlines() if "Not played" in line]
    assert len(notes) == 4 and all("independent version. --all-divisions" in n for n in notes)

    assert "Did you mean `g1c`" in hushroom(*command, "--all-divisions", "g1", status=2).stderr
    rows = hushroom_json(*command, "--all-divisions", "g1c,g2c")["standings"]
    assert {(row["division"], row["players"], row["rank"]) for row in rows} == {
        ("coordinated-3", 3, 1),
        ("solo-1-of-3-with-random", 3, 1),
        ("solo-2-of-4-with-random", 4, 1),
        ("together-1-each", 2, None),
        ("together-1-each-with-random", 3, None),
    }
    assert len(rows) == 10  # the house has no row


def test_settings_that_leave_nothing_to_play_are_named(tmp_path):
    command = (*coordinated_only(tmp_path, "a"), "--rooms", "", "--pair-seats", "")
    assert "leave out every division" in hushroom(*command, status=2).stderr
    assert "give --solo-seats" in hushroom(*command, "--with-random", status=2).stderr


def test_the_courses_sample_player_is_a_yardstick(tmp_path):
    teams = shutil.copytree(ROOT / "tests/languages/course/teams", tmp_path / "teams")
    shutil.copy(teams / "strategies_7.py", teams / "strategies_0.py")
    command = ("compete", teams, "--game", "guess-my-hand", "--games", 1, "--out", tmp_path / "r")
    rows = {row["team"]: row for row in hushroom_json(*command)["standings"]}
    assert (rows["strategies_0"]["yardstick"], rows["strategies_0"]["rank"]) == (True, None)
    assert rows["strategies_7"]["games"] == 2 and len(stored_games(tmp_path / "r")) == 6
