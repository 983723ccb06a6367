"""The game of a bot, and the course's competition file, in a student's commands."""

import pytest

import hushroom as api
from hushroom.commands.course import Course
from hushroom.commands.new import languages, write_starter
from tests.competition.classes import bot_source
from tests.support import ROOT, hushroom_json, write

FILE = 'game = "escape"\nrooms = [4, 6]\npair_seats = [2]\nmove_time = 7\nmax_turns = 30\n'


@pytest.mark.parametrize("game", ["escape", "guess-my-hand"])
def test_a_bot_that_plays_one_game_needs_no_flag(tmp_path, game):
    for language in languages():
        main_file = write_starter(tmp_path / language, game, language)
        assert Course(None, [str(main_file.parent), "random"], {}).game.name == game
    (tmp_path / "python/bot.toml").unlink()
    assert Course(None, [tmp_path / "python/bot.py"], {}).game.name == game


def test_a_courses_own_bot_is_known_and_one_for_both_games_is_asked_about(tmp_path):
    assert Course(None, [ROOT / "tests/languages/course/escape/g1c"], {}).game.name == "escape"
    with pytest.raises(api.InputError, match="Which game"):
        Course(None, [write(tmp_path / "both.py", bot_source())], {})


def test_the_file_gives_limits_and_sizes_and_flags_override_it(tmp_path):
    flags = {"competition": write(tmp_path / "course.toml", FILE), "max_turns": 9}
    course = Course(None, [], flags)
    assert course.flags(1) == {"players": 4, "max_faults": 20, "move_time": 7, **flags}
    assert course.flags(2)["players"] == 4
    result = api.compare("example", "random", games=2, in_process=True, **flags)
    assert [each["players"] for each in result.to_dict()["comparisons"]] == [4, 6]
    with pytest.raises(api.InputError, match="not of guess-my-hand"):
        api.play("guess-my-hand", ["random", "random"], **flags)


def test_check_finds_what_fails_only_in_one_of_the_courses_rooms(tmp_path):
    write(tmp_path / "bot/bot.py", bot_source("assert self.players != 6 and turn.time_ms >= 7000"))
    write(tmp_path / "bot/bot.toml", 'run = "python bot.py"\nonly = { mode = "coordinated" }')
    file = write(tmp_path / "course.toml", FILE)
    report = hushroom_json("check", tmp_path / "bot", "--competition", file, "--games", 1, status=1)
    assert [each["cases"] for each in report["findings"]] == [["the course's coordinated-6"]]
