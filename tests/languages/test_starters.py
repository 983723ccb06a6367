"""`new`, and what it writes, through the real command."""

import pytest

from hushroom.commands.new import languages, write_starter
from hushroom.errors import InputError
from tests.languages.toolchains import TOOLS, require_language
from tests.support import hushroom, hushroom_json, write

PATIENT = ("--seed", "5", "--move-time", "20")


def starters(folder, game):
    for language in languages():
        require_language(language)
        write_starter(folder / language, game, language)
    return [folder / language for language in languages()]


def test_new_writes_a_bot_and_says_what_to_do_next(tmp_path):
    said = hushroom("new", "my bot", "--game", "escape", cwd=tmp_path).stdout
    assert "my bot/bot.py" in said and "hushroom check './my bot' --game escape" in said
    main_file = write(tmp_path / "my bot/bot.py", "my work")
    again = hushroom("new", "my bot", "--game", "escape", cwd=tmp_path, status=2)
    assert "already holds" in again.stderr
    assert main_file.read_text() == "my work"


@pytest.mark.parametrize(
    ("folder", "game", "language", "reason"),
    [
        ("bot", "escape", "cobol", ", ".join(sorted(TOOLS))),
        ("bot", "common", "c", "escape, guess-my-hand"),
        ("bot", "escape", "../languages/c", "no starter"),
        ("file/bot", "escape", "c", "Cannot write"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, folder, game, language, reason):
    file = write(tmp_path / "file", "")
    with pytest.raises(InputError, match=reason):
        write_starter(tmp_path / folder, game, language)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("game", ["escape", "guess-my-hand"])
@pytest.mark.parametrize("language", TOOLS)
@pytest.mark.slow
def test_a_starter_passes_check(tmp_path, language, game):
    require_language(language)
    write_starter(tmp_path, game, language)
    report = hushroom_json("check", tmp_path, "--game", game, "--games", 1, *PATIENT)
    assert (report["passed"], report["reproducible"]) == (True, True)
    assert all(case["games"] for case in report["cases"])


@pytest.mark.slow
def test_five_languages_escape_from_one_room_the_same_way_twice(tmp_path):
    command = ("play", "escape", *starters(tmp_path, "escape"), "--players", 10, "--games", 4)
    games = hushroom_json(*command, *PATIENT)["games"]
    assert [(game["outcome"], game["faults"]) for game in games] == 4 * [("escaped", [])]
    assert hushroom_json(*command, *PATIENT)["games"] == games


@pytest.mark.slow
def test_one_competition_holds_all_five_languages(tmp_path):
    starters(tmp_path / "class", "guess-my-hand")
    options = ("--game", "guess-my-hand", "--games", 2, "--out", tmp_path / "out.hushroom")
    result = hushroom_json("compete", tmp_path / "class", *options, *PATIENT)
    assert result["excluded"] == []
    assert sorted(row["team"] for row in result["standings"]) == languages()
    for row in result["standings"]:
        assert row["faults"] == 0
        assert 44 < row["mean"] < 60  # random guesses among the unseen cards average 52


def test_a_tcp_bot_gets_a_loopback_endpoint(tmp_path):
    main_file = write_starter(tmp_path / "bot", "escape", "python")
    check = "import os\nassert os.environ['HUSHROOM_ENDPOINT'].startswith('tcp://127.0.0.1:')\n"
    main_file.write_text(check + main_file.read_text())
    write(tmp_path / "bot/bot.toml", 'run = "python bot.py"\ntransport = "tcp"')
    [game] = hushroom_json("play", "escape", tmp_path / "bot", "--players", 4, *PATIENT)["games"]
    assert (game["outcome"], game["faults"]) == ("escaped", [])


def test_a_missing_flush_is_named_in_a_fault(tmp_path):
    write(tmp_path / "bot/bot.toml", 'run = "python -E bot.py"\ntransport = "stdio"')
    write(
        tmp_path / "bot/bot.py",
        """
        import json, os, sys

        token = os.environ["HUSHROOM_TOKEN"]
        print(json.dumps({"type": "hello", "protocol": 1, "token": token}), flush=True)
        for message in map(json.loads, sys.stdin):
            if message["type"] == "act":
                print(json.dumps({"type": "move", "id": message["id"], "move": 1}))
        """,
    )
    room = ("--players", 1, "--games", 2, "--move-time", 2)
    games = hushroom_json("play", "escape", tmp_path / "bot", *room)["games"]
    [late], [explained] = (game["faults"] for game in games)
    assert late["kind"] == "timeout"
    assert "flush standard output" in explained["message"]
