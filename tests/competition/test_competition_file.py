import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hushroom.cli.app import app
from hushroom.commands.compete.competition import read_competition
from hushroom.commands.compete.forecast import _spread
from hushroom.errors import InputError
from hushroom.games import Lineup
from tests.competition.classes import make_class
from tests.support import ROOT, hushroom, hushroom_json, write

EXAMPLE = ROOT / "docs/competition.toml"
START = 'game = "escape"\nsubmissions = "in"\n'


def values_in(file):
    read = read_competition(file, {})
    return vars(read.options) | vars(read.conditions) | read.of_game


def test_the_example_shows_every_setting_at_its_default(tmp_path):
    plain = values_in(EXAMPLE)
    uncommented = re.sub(r"^# (\w+ = )", r"\1", EXAMPLE.read_text(), flags=re.MULTILINE)
    full = values_in(write(tmp_path / "full.toml", uncommented))
    assert [name for name in plain if f"\n{name.rstrip('_')} = " not in uncommented] == []
    without_default = {name for name, value in plain.items() if value is None}
    paths = {"out", "csv", "submissions"}
    assert {name for name in plain if plain[name] != full[name]} <= without_default | paths


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + "move_tim = 2", "`move_tim` in {} is not a setting. Did you mean `move_time`?"),
        (START + "games = 0", "`games` in {} is 0, but it should be greater than or equal to 1"),
        (START + "games = true", "it should be a number"),
        (START + "move_time = nan", "`move_time` in {} is nan"),
        (
            START + 'rooms = [3, "ten"]',
            "`rooms` in {} is [3, 'ten'], but it should be a valid integer",
        ),
        (START + 'sandbox = "on"', "'auto', 'required' or 'off'"),
        (START + "games = 1\ngames = 2", "Give each key only once"),
        (START + "move-time = 1\nmove_time = 2", "repeats `move-time`"),
        ('game = "escape"', "names no teams"),
        ('submissions = "in"', "Which game?"),
        ('game = "chess"', "The games are: escape, guess-my-hand"),
        ('game = "guess-my-hand"\nrooms = [3]', "`rooms` in {} is not a setting"),
    ],
)
def test_a_mistake_names_its_key_and_a_remedy(tmp_path, text, message):
    path = write(tmp_path / "class.toml", text)
    with pytest.raises(InputError) as raised:
        read_competition(path, {})
    assert message.format(path) in str(raised.value)


def test_a_flag_overrides_the_file_and_paths_start_from_the_file(tmp_path):
    path = write(tmp_path / "class.toml", START + "games = 5\nrooms = 4\nseed = 12")
    competition = read_competition(path, {"games": "7", "csv": "here.csv"})
    assert (competition.options.games, competition.of_game["rooms"]) == (7, [4])
    assert competition.submissions == tmp_path / "in"
    assert competition.out == tmp_path / "class.hushroom"
    assert competition.csv == Path("here.csv")


def test_a_dry_run_counts_the_games_and_stores_nothing(tmp_path):
    make_class(tmp_path / "in", a="pass", b="pass", tester="pass")
    text = """
        game = "guess-my-hand"
        submissions = "in"
        games = 500
        skip = ["tester"]
        [teams]
        "Team A" = "a.py"
        staff = "example"
    """
    expected = hushroom_json("compete", write(tmp_path / "class.toml", text), "--dry-run")
    assert expected["teams"] == ["Team A", "b", "staff"]
    assert expected["games"] == expected["games_to_play"] == 3000
    assert expected["estimated_seconds"] > 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.toml", "in"]


@pytest.mark.parametrize(
    ("teams", "seats", "timed"), [(2, 30, 2), (20, 30, 20), (40, 3, 20), (5, 1000, 1)]
)
def test_a_dry_run_times_as_many_different_teams_as_it_can_afford(teams, seats, timed):
    lineups = [Lineup((f"team {team}",), (0,) * seats) for team in range(teams)]
    chosen = [lineup.teams for lineup in _spread(lineups)]
    assert len(chosen) == len(set(chosen)) == timed


@pytest.mark.parametrize(("command", "switch"), [([], "--version"), (["compete"], "--with-random")])
def test_help_shows_no_value_after_a_switch(command, switch):
    shown = CliRunner().invoke(app, [*command, "--help"], env={"NO_COLOR": "1"}).output
    assert switch in shown
    assert "bool" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play chess random", "There is no game 'chess'"),
        ("play escape random", "--players 10"),
        ("play escape randon --players 3", "Did you mean `random`?"),
        ("play guess-my-hand random random --players 3", "--players is for another game"),
        ("play guess-my-hand random", "takes 2 bots"),
        ("play escape random --players 3 --games ten", "--games is 'ten'"),
        ("compete . --game escape", "--out results.hushroom"),
        ("compete . --game escape --out r.hushroom", "holds no submissions"),
        ("standings r.hushroom", "There is no results file"),
    ],
)
def test_bad_usage_is_a_sentence_and_leaves_nothing(tmp_path, arguments, message):
    done = hushroom(*arguments.split(), status=2, cwd=tmp_path)
    assert message in done.stderr and "Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == []
