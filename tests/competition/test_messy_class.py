"""From a folder as students hand it in to a gradebook, with one command."""

import csv
import json
import unicodedata
import zipfile

import pytest

from tests.competition.classes import bot_source, zipped
from tests.support import hushroom

BOT = bot_source()
WINDOWS = "\ufeff" + BOT.replace("\n", "\r\n")
SOUND = [
    "=cmd [bold]",
    "Zoé et René",
    "built",
    "doejane",
    "needs",
    "plain",
    "script",
    "win",
    "wrap",
]


def wheel_of_module(name, source):
    metadata = f"{name}-1.0.dist-info"
    return zipped(
        {
            f"{name}.py": source,
            f"{metadata}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            f"{metadata}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{metadata}/RECORD": "",
        }
    )


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    files = {
        "index/hushtoy-1.0-py3-none-any.whl": wheel_of_module("hushtoy", "ANSWER = 42"),
        "in/.DS_Store": "junk",
        "in/README.txt": "the TA's notes",
        # The import would succeed if one team's packages reached another.
        "in/plain.py": "import importlib.util as u\nassert not u.find_spec('hushtoy')\n" + BOT,
        "in/=cmd [bold].py": BOT,
        unicodedata.normalize("NFD", "in/Zoé et René.py"): BOT,
        "in/win/bot.toml": '\ufeffrun = "python my_bot.py"\r\nname = "plain"\r\n',
        "in/win/my_bot.py": WINDOWS,
        "in/wrap.zip": zipped(
            {
                "final v2/code/main.py": BOT,
                "__MACOSX/final v2/._main.py": "",
                "final v2/.DS_Store": "",
            }
        ),
        "in/doejane_12345_67890_bot.zip": zipped({"bot.py": "raise SystemExit('the old one')"}),
        "in/doejane_LATE_12345_67999_bot-1.zip": zipped({"bot.py": BOT}),
        "in/script/bot.toml": 'run = "./start.sh"',
        "in/script/start.sh": "#!/bin/sh\r\nexec python3 player.py\r\n",
        "in/script/player.py": BOT,
        "in/needs/bot.py": "import hushtoy\n" + BOT,
        "in/needs/requirements.txt": "hushtoy==1.0\r\nhushroom\r\npyzmq\r\n".encode("utf-16"),
        "in/built/bot.toml": 'build = "cat a.txt b.txt > made.py"\nrun = ["python", "made.py"]',
        "in/built/a.txt": BOT[:100],
        "in/built/b.txt": BOT[100:],
        "in/syntax.py": "def broken(:\n",
        "in/nobuild/bot.toml": 'build = "echo no rule for bot >&2; exit 2"\nrun = "./bot"',
        "in/cut.zip": zipped({"bot.py": BOT})[:150],
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mode) for path in paths}


# A round robin of all nine would take 288 launches, and intake is the same for every game.
@pytest.mark.parametrize(
    ("game", "flags", "sound"),
    [
        ("escape", ("--rooms", 3, "--pair-seats", "", "--max-turns", 20), SOUND),
        ("guess-my-hand", ("--skip", ",".join(SOUND[4:])), SOUND[:4]),
    ],
    ids=["escape", "guess-my-hand"],
)
@pytest.mark.slow
def test_the_sound_teams_are_ranked_and_three_broken_ones_explained(course, game, flags, sound):
    before = contents(course / "in")
    index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(course / "index")}
    done = hushroom(
        *("compete", "in", "--game", game, "--games", 1, *flags, "--json"),
        *("--out", f"{game}.hushroom", "--csv", f"{game}.csv"),
        cwd=course,
        env=index | {"XDG_CACHE_HOME": str(course / "cache")},
    )
    printed = json.loads(done.stdout)
    assert sorted(row["team"] for row in printed["standings"]) == sound
    assert all(row["rank"] and row["faults"] == 0 for row in printed["standings"])
    reasons = {each["team"]: each["reason"] for each in printed["excluded"]}
    assert reasons.keys() == {"syntax", "nobuild", "cut"}
    assert "before it said hello. SyntaxError" in reasons["syntax"]
    assert "exited with status 2. no rule for bot" in reasons["nobuild"]
    assert "damaged" in reasons["cut"]
    assert "Passed over: README.txt, doejane_12345_67890_bot.zip." in done.stderr
    assert contents(course / "in") == before

    with (course / f"{game}.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["team"] for row in csv.DictReader(file)) == ["'=cmd [bold]", *sound[1:]]
    assert "=cmd [bold]" in hushroom("standings", course / f"{game}.hushroom").stdout
    hushroom("appeal", f"{game}.hushroom", "syntax", cwd=course)
    with zipfile.ZipFile(course / "syntax-appeal.zip") as pack:
        assert b"def broken(:" in pack.read("README.txt")
