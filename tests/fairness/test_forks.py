"""A forked seat cannot be told from one that started anew, and shares nothing with the next."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from hushroom.isolation import forked
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import open_workspace
from hushroom.results.reader import open_results
from tests.fairness.entrants import SOURCES, play_as_an_ordinary_user
from tests.support import HUSHROOM, STARTS, hushroom_json, require_sandbox, write

pytestmark = pytest.mark.usefixtures("sandbox_works")
PLAYER = "from hushroom_bots.escape.random import RandomPlayer\n"
SAYS_HOW = "print('fork_server' in open('/proc/self/cmdline').read())\n"


@pytest.fixture(scope="module")
def sandbox_works():
    require_sandbox()


def team(folder, run, source=None, **files):
    write(folder / "bot.toml", f"run = {json.dumps(run)}")
    for name, text in files.items():
        write(folder / f"{name}.py", text)
    if source:
        shutil.copy(SOURCES / source, folder)
    return folder


def logs_of(file):
    with open_results(file) as results:
        return {t.team: [log.text for log in results.logs(t.team)] for t in results.teams()}


def test_a_fork_is_like_a_new_interpreter_as_root_and_not():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        bots = [
            team(folder / "script", "python ./portrait.py one 'and two'", "portrait.py"),
            team(folder / "module", "python -m portrait one", "portrait.py"),
        ]
        write(folder / "script/data/deep/run.sh", "true").chmod(0o755)
        lineup = ("escape", *bots, "--players", 4, "--max-turns", 1, "--sandbox", "required")
        for as_root in (True, False):
            seen = {}
            for start, variables in STARTS.items():
                out = folder / f"{start}-{as_root}"
                if as_root:
                    hushroom_json("play", *lineup, "--out", out, env=variables)
                else:
                    play_as_an_ordinary_user(folder, *lineup, "--out", out, env=variables)
                logs = logs_of(out)
                seats = [json.loads(log) for bot in bots for log in logs[bot.name]]
                assert [seat["forked"] for seat in seats] == [start == "forked"] * 4
                for fact in seats[0]["own"]:
                    assert len({seat["own"][fact] for seat in seats}) == 4, fact
                seen[start] = [seat["alike"] for seat in seats]
            for fork, plain in zip(seen["forked"], seen["plain"], strict=True):
                for fact in plain:
                    assert fork[fact] == plain[fact], fact
                assert not (fork["may mount"] or fork["may unshare"] or any(fork["settings"]))
                assert {v for k, v in fork["status"].items() if "Cap" in k} == {"0" * 16}


def test_nothing_made_while_a_bot_loads_reaches_a_partner_or_a_later_game(tmp_path):
    bots = [
        team(tmp_path / "sharer", "python sharer.py", "sharer.py"),
        team(tmp_path / "control", "python sharer.py control", "sharer.py"),
    ]
    flags = ("--players", 4, "--games", 2, "--max-turns", 1, "--move-time", 20)
    hushroom_json("play", "escape", *bots, *flags, "--out", tmp_path / "out")
    logs = logs_of(tmp_path / "out")
    assert len(logs["sharer"]) == len(logs["control"]) == 4
    assert all(all(json.loads(log).values()) for log in logs["control"])
    for log in logs["sharer"]:
        assert [channel for channel, is_open in json.loads(log).items() if is_open] == []


ENDINGS = {
    "raises": "def load():\n    raise ValueError('no')\nload()",
    "syntax": "def load(:",
    "status": "raise SystemExit(259)",
    "words": "import sys; sys.exit('I give up')",
    "returns": "import atexit, threading; atexit.register(print, 'last')\n"
    "threading.Timer(0.05, print, ['a thread']).start()",
    "aborts": "import os; os.abort()",
    "group": "import os, signal; os.kill(1, signal.SIGINT); os.kill(0, signal.SIGTERM)",
    "hook": "import sys; sys.excepthook = lambda *error: print(error[1]); 1 / 0",
    "warns": "print(1 is 1)",
}


def test_a_fork_ends_with_the_same_words_and_status(tmp_path):
    bots = [team(tmp_path / name, "python bot.py", bot=code) for name, code in ENDINGS.items()]
    bots.append(team(tmp_path / "missing", "python -m nothing"))
    bots.append(team(tmp_path / "module", "python -m bot", bot=ENDINGS["raises"]))
    seen = {}
    for start, variables in STARTS.items():
        flags = ("--players", len(bots), "--seed", 1, "--out", tmp_path / start)
        [game] = hushroom_json("play", "escape", *bots, *flags, env=variables)["games"]
        seen[start] = game["faults"], logs_of(tmp_path / start)
    assert seen["forked"] == seen["plain"]
    faults, logs = seen["forked"]
    assert len(faults) == len(bots) and logs["returns"] == ["a thread\nlast\n"]


def test_a_bot_with_its_own_copy_of_a_loaded_module_gets_that_copy(tmp_path):
    code = f"{SAYS_HOW}import sys\n"
    bots = [
        team(tmp_path / "usual", "python -u bot.py", bot=code),
        team(tmp_path / "option", "python -O bot.py", bot=code + "print(__debug__)"),
        team(
            tmp_path / "sdk",
            "python bot.py",
            bot=code + "import hushroom_sdk",
            hushroom_sdk="print('own')",
        ),
        team(tmp_path / "heap", "python bot.py", bot=code + "import heapq", heapq="print('own')"),
    ]
    hushroom_json("play", "escape", *bots, "--players", 4, "--out", tmp_path / "out")
    assert {name: log.split() for name, [log] in logs_of(tmp_path / "out").items()} == {
        "usual": ["True"],
        "option": ["False", "False"],
        "sdk": ["False", "own"],
        "heap": ["False", "own"],
    }


def test_a_long_bot_is_compiled_once_and_still_shows_its_warnings(tmp_path):
    code = "import os, helper\nprint(*sorted(os.listdir('__pycache__')))\n" + "# padding\n" * 500
    bot = team(tmp_path / "long", "python bot.py", bot=code, helper="1 is 1", broken="def (")
    hushroom_json("play", "escape", bot, "--players", 1, "--out", tmp_path / "out")
    [log] = logs_of(tmp_path / "out")["long"]
    assert "helper.py:1: SyntaxWarning" in log
    assert log.splitlines()[-1] == f"bot.{sys.implementation.cache_tag}.pyc"


def test_a_worker_keeps_only_so_many_idle_servers(tmp_path, monkeypatch):
    monkeypatch.setattr(forked, "_MOST_SERVERS", 1)
    monkeypatch.setenv(forked.FORK_VARIABLE, "on")
    programs = [
        Program("", ("python", "-m", "any"), folder, reads=(folder,))
        for folder in (team(tmp_path / name, "") for name in "abc")
    ]
    with open_workspace("required") as workspace:
        for wanted in (programs[:2], programs[2:], []):
            workspace.isolation.prepare(wanted)
            servers = [p for p in psutil.Process().children() if p.name() == "bwrap"]
            assert len(servers) == max(1, len(wanted))
        servers[0].kill()
        servers[0].wait()


SLOW = """
    import time
    from hushroom_bots.escape.random import RandomPlayer

    class Slow(RandomPlayer):
        def start(self):
            super().start()
            print("playing")
            time.sleep(0.4)

    Slow.run()
"""


@pytest.mark.parametrize("victim", ["the server", "its sandbox"])
def test_a_server_that_dies_is_replaced_and_nobody_is_blamed(tmp_path, victim):
    lineup = ("play", "escape", write(tmp_path / "slow.py", SLOW), "--players", "3", "--seed", "1")
    with subprocess.Popen(
        [*HUSHROOM, *lineup, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as referee:
        assert "playing" in referee.stderr.readline()
        family = psutil.Process(referee.pid).children(recursive=True)
        server = next(p for p in family if p.cmdline()[1:3] == ["-m", "hushroom_sdk.fork_server"])
        (server if victim == "the server" else server.parent()).kill()
        printed, errors = referee.communicate(timeout=60)
    [game] = json.loads(printed)["games"]
    assert game["faults"] == [] and errors.count("playing") >= 3 and "Traceback" not in errors


def test_where_forking_fails_seats_start_anew_and_doctor_says_so(tmp_path):
    refusing = f"""
        #!/bin/sh
        case "$*" in *--cap-add*) echo "bwrap: not allowed here" >&2; exit 1 ;; esac
        exec {shutil.which("bwrap")} "$@"
    """
    write(tmp_path / "bin/bwrap", refusing).chmod(0o755)
    machine = {"PATH": str(tmp_path / "bin")}
    bot = write(tmp_path / "bot.py", f"{SAYS_HOW}{PLAYER}RandomPlayer.run()")
    played = hushroom_json(
        "play", "escape", bot, "--players", 1, "--out", tmp_path / "r", env=machine
    )
    assert (played["isolation"], played["games"][0]["faults"]) == ("sandbox", [])
    assert logs_of(tmp_path / "r") == {"bot": ["False\n"]}
    checks = hushroom_json("doctor", env=machine)["checks"]
    [start] = [check for check in checks if check["name"] == "start"]
    assert not start["ok"] and "not allowed here" in str(start)
