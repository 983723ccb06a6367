"""What students ordinarily write in bot.toml, in lists of packages, and as a helper's name."""

import zipfile

import pytest

from hushroom.games import Setting
from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.submissions import manifest as manifests
from hushroom.submissions import requirements
from hushroom.submissions.build import build
from hushroom.submissions.manifest import for_game, read_manifest
from hushroom.submissions.outline import outline_of
from hushroom.submissions.snapshot import freeze
from hushroom.submissions.unusable import Unusable
from tests.competition.classes import bot_source
from tests.support import hushroom_json, require, write

BOT = bot_source()
ESCAPE = find_game("escape")
ROOM = ("--game", "escape", "--rooms", 2, "--pair-seats", "", "--games", 1, "--move-time", 20)


def encoded(files):
    return {name: text.encode() for name, text in files.items()}


def built(files, workspace):
    return build(freeze(encoded(files), ESCAPE, workspace), workspace)


@pytest.fixture(scope="module")
def workspace():
    with open_workspace("auto") as opened:
        yield opened


@pytest.mark.parametrize(
    ("written", "command"),
    [
        (r"'py src\bot.py'", ("python", "src/bot.py")),
        (r'"py -3 src\bot.py"', ("python", "src/bot.py")),
        (r'"python.exe .\\src\\bot.py"', ("python", "./src/bot.py")),
        (r'"python3.12 src\new.py"', ("python", "src/new.py")),
        (r"['py', '-3.12', 'src\bot.py']", ("python", "src/bot.py")),
        (r"""'Python "my code\bot.py"'""", ("python", "my code/bot.py")),
        (r"'.venv\Scripts\python.exe src\bot.py'", ("python", "src/bot.py")),
        (r"'src\bot.py'", ("python", "src/bot.py")),
        (r'"cat.exe target\release\bot"', ("cat", "target/release/bot")),
        (r"'python my\ code/bot.py'", ("python", "my code/bot.py")),
        (r"'python a\_b.py'", ("python", "a_b.py")),
        (r"['cat', 'data\w.txt']", ("cat", r"data\w.txt")),
        (r"""'printf "a\nb\t"'""", ("printf", r"a\nb\t")),
        (r'"cd src\npython bot.py"', ("sh", "-ec", "cd src\npython bot.py")),
    ],
)
def test_a_command_for_windows_is_translated_and_no_other(workspace, written, command):
    names = ["src/bot.py", "src/new.py", "my code/bot.py", "a_b.py", r"data\w.txt"]
    files = dict.fromkeys(names, "") | {"bot.toml": f"run = {written}"}
    program = built(files, workspace)
    assert (program.command, program.python_path, program.variables) == (command, (), ())


def test_only_is_left_to_the_game_that_it_fits(monkeypatch):
    class Race:
        name, play_settings = "race", (Setting("laps", int, 1, "laps"),)

    monkeypatch.setattr(manifests, "game_names", lambda: ["escape", "race"])
    monkeypatch.setattr(manifests, "find_game", lambda n: Race if n == "race" else find_game(n))

    def only(text, game):
        return for_game(read_manifest(f'run = "x"\n{text}'.encode()), game).only

    both = 'only = { mode = "coordinated", laps = 2 }'
    assert (only(both, Race), only(both, ESCAPE)) == ({"laps": 2}, {"mode": "coordinated"})
    assert only('games = ["race", "chess"]\nonly.colour = "white"', Race) == {}
    for slip in ("only.lasp = 2", 'only.mode = "solo"', f'games = ["race"]\n{both}'):
        with pytest.raises(Unusable, match=r"`only\."):
            only(slip, Race)


POETRY = """
[tool.poetry.dependencies]
python = "^3.11"
numpy = "1.19.0"
a = "^1.2.3"
b = "^0.2"
c = { version = "~1.2", extras = ["x"] }
d = "*"
e = "2.0"
f = { version = "1", optional = true }
g = ">= 1, < 3"
"""


@pytest.mark.parametrize(
    ("run", "files", "wanted"),
    [
        (
            "python src/bot.py",
            {"pyproject.toml": POETRY},
            ["a>=1.2.3,<2", "b>=0.2,<0.3", "c[x]>=1.2,<1.3", "d", "e==2.0", "g>=1,<3"],
        ),
        ("python src/bot.py", {"src/Requirements.TXT": "a\n-r b.txt"}, ["a", "-r ./src/b.txt"]),
        ("cd src && py bot.py", {"src/PyProject.toml": "project.dependencies = ['a']"}, ["a"]),
        ("python -m src.bot", {"src/requirements.txt": "a", "docs/requirements.txt": "b"}, ["a"]),
        (
            "sh go.sh",
            {"go.sh": 'exec python "$(dirname $0)/src/bot.py"', "src/requirements.txt": "a"},
            ["a"],
        ),
        *(
            ("python src/bot.py", {"pyproject.toml": harmless}, [])
            for harmless in (
                "[tool.black]\nline-length = 100",
                "[project",
                "project = 3",
                "project.dependencies = [1, {}]",
                "tool.poetry.dependencies = ['a']",
                "project.dependencies = ['Hushroom>=0.1', 'hushroom_sdk', 'NumPy==1.19', 'typing']",
            )
        ),
    ],
)
def test_packages_are_read_from_the_top_and_beside_the_program(run, files, wanted):
    manifest = read_manifest(f"run = {run!r}".encode())
    lists = requirements.elsewhere(outline_of(manifest, encoded(files | {"src/bot.py": ""})))
    assert [line for lines in lists.values() for line in lines] == wanted


@pytest.mark.slow
def test_a_list_that_fails_excludes_only_a_bot_that_needs_it(tmp_path, monkeypatch, workspace):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("hushroom.submissions.indexes.pip_variables", lambda: index)
    index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path / "wheels")}
    (tmp_path / "wheels").mkdir()
    with zipfile.ZipFile(tmp_path / "wheels/dice-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("dice.py", "")
        wheel.writestr("dice-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: dice\nVersion: 1")
        wheel.writestr("dice-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("dice-1.dist-info/RECORD", "")
    files = {
        "bot.toml": 'run = "python src/bot.py"',
        "src/bot.py": "import os, helper",
        "src/pyproject.toml": "project.dependencies = ['dice', 'absent']",
    }
    [libraries] = built(files | {"src/helper.py": "import dice"}, workspace).python_path
    assert (libraries / "dice.py").exists()
    with pytest.raises(Unusable, match=r"Installing its src/pyproject\.toml"):
        built(files | {"src/helper.py": "from absent import x"}, workspace)


def test_node_packages_are_installed_beside_the_program(tmp_path, monkeypatch, workspace):
    require("node", "npm")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    files = {"bot.toml": 'run = "node src/bot.js"', "src/bot.js": "require('dice')"}
    assert built(files | {"src/package.json": "{"}, workspace).command == ("node", "src/bot.js")
    files["src/Package.json"] = '{"dependencies": {"dice": "file:dice"}}'
    files["src/dice/package.json"] = '{"name": "dice", "version": "1.0.0"}'
    assert (built(files, workspace).folder / "src/node_modules/dice/package.json").exists()


def test_helpers_with_standard_names_play_and_a_bot_that_trips_is_told_why(tmp_path):
    names = ("random", "types", "select", "enum", "msgpack", "zmq", "typing", "re", "traceback")

    def helpers(folder):
        return {f"{folder}{name}.py": "OWN = 52" for name in names}

    own = "import random, select, msgpack\nassert random.OWN == select.OWN == msgpack.OWN\n"
    pickles = "import pickle, numpy.random, statistics\npickle.dumps(statistics.Mean(1))\n"
    teams = {
        "unused": ("python bot.py", helpers("") | {"bot.py": BOT}),
        "before": ("python src/bot.py", helpers("src/") | {"src/bot.py": own + BOT}),
        "after": (
            "cd src && py -3 bot.py",
            helpers("src/") | {"src/bot.py": f"import hushroom_sdk\n{own}{BOT}"},
        ),
        "module": ("python -m pkg", helpers("") | {"pkg/__main__.py": own + BOT}),
        "itself": ("python -P random.py", {"random.py": f"import random, a\n{BOT}", "a.py": ""}),
        "pickles": (
            "python bot.py",
            {
                "bot.py": pickles + BOT,
                "random.py": "",
                "statistics.py": "from dataclasses import *\n@dataclass\nclass Mean: x: 'int'",
            },
        ),
        "trips": ("python bot.py", {"bot.py": f"from random import choice\n{BOT}"} | helpers("")),
    }
    for team, (run, files) in teams.items():
        for name, text in (files | {"bot.toml": f"run = {run!r}"}).items():
            write(tmp_path / "in" / team / name, text)
    result = hushroom_json("compete", tmp_path / "in", *ROOM, "--out", tmp_path / "r.hushroom")
    [excluded] = result["excluded"]
    assert (excluded["team"], "Its random.py has" in excluded["reason"]) == ("trips", True)
    assert [row["faults"] for row in result["standings"]] == [0] * 6


def test_check_names_the_helper_and_warns_of_an_unknown_key(tmp_path):
    write(tmp_path / "bot.toml", 'run = "python bot.py"\nnmae = "A"')
    write(tmp_path / "bot.py", bot_source("import random; random.random()"))
    write(tmp_path / "random.py", "")
    report = hushroom_json("check", tmp_path, "--game", "guess-my-hand", "--games", 1, status=1)
    assert "Its random.py has the name" in report["findings"][0]["remedy"]
    assert "Did you mean `name`?" in report["warnings"][-1]["message"]


def test_an_endless_command_is_refused():
    with pytest.raises(Unusable, match="is too long"):
        read_manifest(b'run = "' + b"a" * 200_000 + b'"')
