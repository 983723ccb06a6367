"""The commands on Windows Python, held against Linux. Wine is slow, so only CI runs this.

scripts/test tests/windows/under_wine.py
"""

import json
import secrets
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing, contextmanager, suppress

import psutil
import pytest
import websocket

from tests.live.watching import fetch
from tests.support import ROOT, hushroom, hushroom_json, is_alive, require, wait_until, write

WINDOWS = ROOT / "scripts" / "windows"
# Wine gives a worker its own processor time when it asks for a bot's.
PATIENT = ("--startup-time", 300, "--move-time", 60, "--out-of-turn-time", 600)
SMALL_ROOM = ("--players", 2, "--max-turns", 8)
SECONDS = 900

LINES = """
    import json, os, sys

    def send(**message):
        print(json.dumps(message), flush=True)

    send(type="hello", protocol=1, token=os.environ["HUSHROOM_TOKEN"])
    open("notes.txt", "w").write("kept")
    for message in map(json.loads, sys.stdin):
        if message["type"] == "act" and message["turn"] == 1:
            print("not a move", flush=True)
        elif message["type"] == "act":
            send(type="move", id=message["id"], move=1)
"""
# Its grandchild drops its environment and its console, and is orphaned at once.
HANGING = """
    import subprocess, sys, time
    from hushroom_sdk import EscapeBot

    sleep = [sys.executable, "-c", "import time; time.sleep(3000)", "{mark}"]
    start = f"import subprocess; subprocess.Popen({{sleep}}, creationflags=0x208)"
    subprocess.run([sys.executable, "-c", start])

    class Hanging(EscapeBot):
        def grab(self, turn):
            print("hanging")
            time.sleep(3000)

    Hanging.run()
"""
WITH_A_HELPER = """
    from hushroom_sdk import EscapeBot
    from helpers.choice import pick

    class Chooser(EscapeBot):
        def grab(self, turn):
            return pick(self.rng, turn.legal)

    Chooser.run()
"""


@pytest.fixture(scope="module", autouse=True)
def installed():
    require("wine", "micromamba", "uv")
    windows("--version")


def windows(*arguments, status=0, cwd=None):
    command = [WINDOWS, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=SECONDS)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done


def windows_json(*arguments, **options):
    return json.loads(windows(*arguments, "--json", **options).stdout)


@contextmanager
def running(*arguments, cwd):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([WINDOWS, *map(str, arguments)], text=True, cwd=cwd, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def marked(mark):
    """Wine's processes are not the children of those that start them."""
    processes = psutil.process_iter(["cmdline"])
    return [each for each in processes if mark in (each.info["cmdline"] or ()) and is_alive(each)]


def rows(file, query):
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(query).fetchall()


def hashes(file):
    return rows(file, "SELECT hash FROM bots ORDER BY hash")


def scores(played):
    return [(game["outcome"], game["scores"], game["faults"]) for game in played["games"]]


@pytest.mark.parametrize(
    "game",
    [
        ("escape", "./my bot", "champion", "--players", 4, "--max-turns", 30),
        ("guess-my-hand", "./my bot", "example"),
    ],
    ids=lambda game: game[0],
)
def test_a_game_has_the_scores_and_the_hashes_that_it_has_on_linux(tmp_path, game):
    windows("new", "my bot", "--game", game[0], cwd=tmp_path)
    write(tmp_path / "my bot/Data/É b/notes.txt", "in a folder")
    command = "play", *game, "--games", 3, "--seed", 7, "--workers", 1, *PATIENT, "--out"
    there = windows_json(*command, "there.hushroom", cwd=tmp_path)
    here = hushroom_json(*command, "here.hushroom", cwd=tmp_path)
    assert scores(there) == scores(here) and len(there["games"]) == 3
    assert (there["isolation"], there["clock"]) == ("process", "wall")
    assert hashes(tmp_path / "there.hushroom") == hashes(tmp_path / "here.hushroom")


@pytest.mark.parametrize("killed", [False, True], ids=["timed out", "referee killed"])
def test_a_hanging_bot_and_its_children_are_ended(tmp_path, killed):
    mark = secrets.token_hex(8)
    write(tmp_path / "hanging.py", HANGING.format(mark=mark))
    flags = "--startup-time", 300, "--move-time", 600 if killed else 2, "--max-timeouts", 1
    command = "play", "escape", "hanging.py", *SMALL_ROOM, *flags, "--json"
    with running(*command, cwd=tmp_path) as referee:
        family = wait_until(lambda: marked(mark), SECONDS)
        next(line for line in referee.stderr if line.rstrip().endswith("hanging"))
        if killed:
            referee.kill()
        else:
            [game] = json.loads(referee.communicate(timeout=SECONDS)[0])["games"]
            assert game["outcome"] == "abandoned"
        wait_until(lambda: not any(map(is_alive, family)) and not marked(mark))


def test_a_killed_competition_resumes_and_its_file_serves_every_command(tmp_path):
    results = tmp_path / "there.hushroom"
    write(tmp_path / "class/b/bot.py", WITH_A_HELPER)
    write(tmp_path / "class/b/helpers/choice.py", "pick = lambda rng, legal: rng.choice(legal)")
    hushroom("new", tmp_path / "a", "--game", "escape")
    shutil.make_archive(tmp_path / "class/a", "zip", tmp_path / "a")
    with zipfile.ZipFile(tmp_path / "class/c.zip", "w") as archive:
        archive.write(tmp_path / "a/bot.py", "bot.py")
        archive.writestr("C:notes.txt", "Windows would write this outside the bot's folder.")
    flags = "--game", "escape", "--rooms", 2, "--pair-seats", 1, "--max-turns", 8, "--games", 2
    flags += "--seed", 7, "--yardsticks", "", "--workers", 1, *PATIENT
    command = "compete", "class", *flags, "--out", results.name

    def stored():
        with suppress(sqlite3.Error):
            return rows(results, "SELECT count(*) FROM games")[0][0]

    with running(*command, cwd=tmp_path) as referee:
        wait_until(lambda: stored() or referee.poll() is not None, SECONDS)
    before = stored()
    there = windows_json(*command, cwd=tmp_path)
    assert 0 < before < stored()
    [excluded] = there["excluded"]
    assert excluded["team"] == "c" and "WSL" in excluded["reason"]
    here = hushroom_json("compete", "class", *flags, "--skip", "c", "--out", "here", cwd=tmp_path)
    assert there["standings"] == here["standings"]
    assert set(hashes(tmp_path / "here")) <= set(hashes(results))

    windows("report", results.name, "--out", "site", cwd=tmp_path)
    assert (tmp_path / "site/index.html").exists()
    for words in (("replay", results.name, 1), ("export", results.name, "--games")):
        assert windows(*words, cwd=tmp_path).stdout == hushroom(*words, cwd=tmp_path).stdout
    rerun = windows_json("debug", results.name, 1, "class/a.zip", "--seat", 0, cwd=tmp_path)
    assert rerun["sent"] == rerun["requests"] > 0
    assert "py -c" in windows("reveal", results.name, cwd=tmp_path).stdout


def test_json_lines_a_build_and_kept_files(tmp_path):
    write(tmp_path / "lines/source.txt", LINES)
    write(tmp_path / "lines/make.py", "import shutil; shutil.copy('source.txt', 'bot.py')")
    manifest = 'build = "python make.py"\nrun = "python3 bot.py"\ntransport = "stdio"'
    write(tmp_path / "lines/bot.toml", manifest)
    command = "play", "escape", "./lines", *SMALL_ROOM, "--seed", 7, *PATIENT
    there = windows_json(*command, "--keep", "kept", cwd=tmp_path)
    assert scores(there) == scores(hushroom_json(*command, cwd=tmp_path))
    assert "not a move" in json.dumps(there)
    assert [file.read_text() for file in tmp_path.glob("kept/*/bot/*")] == ["kept"] * 2


def test_a_student_checks_compares_and_tunes(tmp_path):
    hushroom("new", "mybot", "--game", "guess-my-hand", cwd=tmp_path)
    flags = "--game", "guess-my-hand", *PATIENT
    assert windows_json("check", "./mybot", *flags, "--games", 1, cwd=tmp_path)["passed"]
    flags += "--games", 4, "--seed", 7, "--workers", 1
    for command, key in (
        (("compare", "./mybot", "random", *flags), "difference"),
        (("tune", "./mybot", *flags, "--trials", 2), "parameters"),
    ):
        there, here = (run(*command, cwd=tmp_path) for run in (windows_json, hushroom_json))
        assert there[key] == here[key]


def test_watch_plays_a_game_for_its_page(tmp_path):
    command = "watch", "escape", "random", *SMALL_ROOM, *PATIENT, "--no-browser", "--json"
    with running(*command, cwd=tmp_path) as referee:
        address = json.loads(referee.stdout.readline())["address"]
        assert fetch(address)[0] == 200
        with closing(websocket.create_connection(f"ws{address[4:]}socket", SECONDS)) as page:
            positions = []
            while not (positions and "outcome" in positions[-1]):
                positions += [one for one in json.loads(page.recv()) if one["type"] == "position"]
                page.send(json.dumps({"type": "play", "game": 1, "position": len(positions)}))
        assert len(positions) > 1


def test_the_python_api_and_a_bot_launched_by_hand(tmp_path):
    script = """
        import hushroom
        options = dict(players=2, max_turns=8, seed="7", startup_time=300, move_time=60)
        for in_process in (True, False):
            print(hushroom.play("escape", ["random"], in_process=in_process, **options).games[0])
    """
    write(tmp_path / "script.py", script)
    first, second = windows("--python", "script.py", cwd=tmp_path).stdout.splitlines()
    assert first == second

    command = "play", "escape", "external", "random", *SMALL_ROOM, *PATIENT, "--json"
    with running(*command, cwd=tmp_path) as referee:
        setting = next(line for line in referee.stderr if "HUSHROOM_TOKEN" in line)
        variables = setting.replace("$env:", "").replace(";", "").strip()
        bot = f"{variables} '{WINDOWS}' --python -m hushroom_bots.escape.random"
        subprocess.run(bot, shell=True, check=True, timeout=SECONDS, capture_output=True)
        [game] = json.loads(referee.communicate(timeout=SECONDS)[0])["games"]
    assert not game["faults"]


def test_printed_commands_suit_the_shell_that_asked(tmp_path):
    new = "-m hushroom new Al's --game escape"
    in_cmd = f"import os, sys; os.system(sys.executable + ' ' + {new!r})"
    assert 'check "./Al\'s" ' in windows("--python", "-c", in_cmd, cwd=tmp_path).stdout
    assert "check './Jo''s' " in windows("new", "Jo's", "--game", "escape", cwd=tmp_path).stdout


def test_what_cannot_work_names_wsl(tmp_path):
    for language in ("java", "shell"):
        hushroom("new", language, "--game", "escape", "--lang", language, cwd=tmp_path)
    for words, status in (
        (("./java",), 2),
        (("./shell",), 2),
        (("random", "--sandbox", "required"), 1),
        (("random", "--players", 500), 2),
    ):
        said = windows("play", "escape", *SMALL_ROOM, *words, status=status, cwd=tmp_path).stderr
        assert "WSL" in said.rpartition("hushroom: ")[2]
    assert "WSL" in windows("doctor").stdout
