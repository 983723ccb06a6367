"""The course's submissions, through the real command. Each scores as its twin on the SDK does."""

import shutil
from pathlib import Path

import pytest

from tests.languages.toolchains import require_language
from tests.support import hushroom, hushroom_json, write

COURSE = Path(__file__).parent / "course"
TWINS = COURSE.with_name("twins")
PATIENT = ("--seed", "5", "--move-time", "20")


def play(*arguments):
    return hushroom_json("play", *arguments, *PATIENT)["games"]


def faults(games):
    return [fault for game in games for fault in game["faults"]]


def test_2024_submissions_score_as_they_should_over_several_games():
    eight = COURSE / "teams/strategies_8.py"
    games = play("guess-my-hand", COURSE / "teams/strategies_7.py", eight, "--games", 3)
    assert faults(games) == []
    assert all(game["scores"][0] > 30 and game["scores"][1] == 0 for game in games)
    assert games == play("guess-my-hand", TWINS / "cards.py", eight, "--games", 3)


def test_a_bad_index_costs_one_move_and_the_hand_stays_true(tmp_path):
    bot = write(
        tmp_path / "strategies_1.py",
        """
        def playing(player, deck):
            assert len(player.hand) + len(player.played_cards) == 13
            return {13: 13, 12: player.hand[0]}.get(len(player.hand), 0)

        def guessing(player, cards, round):
            return [None, *cards]
        """,
    )
    messages = [fault["message"] for fault in faults(play("guess-my-hand", bot, "random"))]
    assert len(messages) == 4
    assert all("not the index of one of the" in message for message in messages)


def test_a_teams_folder_competes_and_a_broken_file_is_excluded(tmp_path):
    teams = shutil.copytree(COURSE / "teams", tmp_path / "teams")
    write(teams / "strategies_9.py", "def playing(player, deck): return 0")
    options = ("--game", "guess-my-hand", "--games", 2, "--out", tmp_path / "out.hushroom")
    result = hushroom_json("compete", teams, *options, *PATIENT)
    rows = [(row["team"], row["faults"]) for row in result["standings"]]
    assert rows == [("strategies_7", 0), ("strategies_8", 0)]
    [excluded] = result["excluded"]
    assert excluded["team"] == "strategies_9"
    assert "must define a function named guessing" in excluded["reason"]
    header, *lines = hushroom("export", options[-1], "--course").stdout.splitlines()
    assert header == "P1 [NS],P2 [EW],Score P1,Score P2,Seed"
    games = sorted(tuple(map(int, line.split(","))) for line in lines)
    assert [(ns, ew, first > 0, second > 0) for ns, ew, first, second, _ in games] == [
        *2 * [(7, 8, True, False)],
        *2 * [(8, 7, False, True)],
    ]


@pytest.mark.slow
def test_a_2017_submission_scores_as_it_should_over_several_games(tmp_path):
    require_language("java")
    team = shutil.copytree(COURSE / "escape/g1c", tmp_path / "escape/g1c")
    with (team / "Parts.java").open("ab") as source:
        source.write("// André's editor did not write UTF-8\n".encode("latin-1"))
    room = ("--players", 4, "--games", 5, "--max-turns", 200)
    games = play("escape", team, *room)
    assert faults(games) == []
    assert max(game["scores"][0] for game in games if game["outcome"] == "escaped") > 2
    assert games == play("escape", TWINS / "escape.py", *room)


def test_a_2017_submission_plays_on_after_a_throw_or_a_repeat():
    require_language("java")
    room = ("--players", 3, "--games", 6, "--max-turns", 5, "--mode", "independent")
    games = play("escape", COURSE / "escape/g2i", *room)
    assert {fault["kind"] for fault in faults(games)} == {"illegal"}
    assert "abandoned" not in {game["outcome"] for game in games}
    messages = " ".join(fault["message"] for fault in faults(games))
    assert "ArrayIndexOutOfBounds" in messages and "(Player.java, line 8)" in messages
    assert "no-repeat" in messages


@pytest.mark.slow
def test_an_escape_folder_competes_by_version(tmp_path):
    require_language("java")
    escape = shutil.copytree(COURSE / "escape", tmp_path / "escape")
    player = (escape / "g2i/Player.java").read_text()
    write(escape / "g3i/Player.java", player.replace("g2i", "g3i"))
    sizes = ("--rooms", 3, "--pair-seats", 1, "--games", 1, "--max-turns", 20)
    result = hushroom_json(
        "compete", escape, "--game", "escape", *sizes, "--out", tmp_path / "out.hushroom", *PATIENT
    )
    assert result["excluded"] == []
    assert {(row["team"], row["mode"]) for row in result["standings"]} == {
        ("g1c", "coordinated"),
        ("g2i", "independent"),
        ("g3i", "independent"),
    }
