import random
import subprocess
import sys
import tarfile

import pytest

from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.submissions.binaries import compiled_for
from hushroom.submissions.build import build
from hushroom.submissions.entry import with_manifest
from hushroom.submissions.files import write_files
from hushroom.submissions.manifest import read_manifest
from hushroom.submissions.snapshot import snapshot_of, thaw
from hushroom.submissions.unusable import Unusable
from tests.competition.classes import bot_source, zipped

BOT = bot_source().encode()
GAME = find_game("escape")
SCRIPT = b"if __name__ == '__main__':\n    print(1)\n"
WINDOWS = b"MZ".ljust(60, b"\0") + b"\x40\0\0\0PE\0\0"
MACOS = b"\xcf\xfa\xed\xfe\x0c\0\0\x01"
SPARC = b"\x7fELF\2\2".ljust(18, b"\0") + b"\0\x2b"
CLUTTER = {
    "report.pdf": b"%PDF",
    "setup.py": b"from setuptools import setup",
    "plots.py": SCRIPT,
    "build.sh": b"#!/bin/sh\n",
    "tests/test_bot.py": BOT,
    "old/bot.py": BOT,
    ".history/bot_1.py": BOT,
    "docs/conf.py": b"",
    "zz.docx": zipped({"word/document.xml": ""}),
}
ENVIRONMENTS = {
    "my env/pyvenv.cfg": b"",
    "my env/bin/tool.py": BOT,
    "tools/cs4444/conda-meta/history": b"",
    "tools/cs4444/lib/bot.toml": b"",
}


@pytest.fixture(scope="module")
def workspace():
    with open_workspace("off") as opened:
        yield opened


def run_of(files):
    return read_manifest(with_manifest(files)["bot.toml"]).run


def test_the_one_program_is_found_among_any_clutter():
    rng = random.Random(1)
    for _ in range(300):
        main = rng.choice(["", "src/", "a/b/"]) + rng.choice(["bot.py", "agent.py", "main.py"])
        clutter = dict(rng.sample(sorted(CLUTTER.items()), rng.randrange(len(CLUTTER))))
        assert run_of(clutter | {main: BOT}) == ("python", main), clutter.keys()


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"start.py": b"import src.bot", "src/bot.py": BOT}, ("python", "start.py")),
        ({"go.sh": b"#!/bin/sh\n", "src/bot.py": BOT}, ("./go.sh",)),
        ({"main.py": SCRIPT, "agent.py": BOT}, ("python", "agent.py")),
        ({"s/main.py": b"import bot\nbot.run()", "s/bot.py": BOT}, ("python", "s/main.py")),
        ({"README": b"", "bin/go": b"#!/bin/sh\n"}, ("./bin/go",)),
        ({"bot": MACOS, "src/bot.py": BOT}, ("python", "src/bot.py")),
        ({"a/bot.toml": b'run = "x"', "examples/b/bot.toml": b""}, ("x",)),
    ],
)
def test_a_launcher_is_run_only_if_it_may_lead_to_the_bot(files, run):
    assert run_of(files) == run


def test_each_of_two_programs_is_offered_with_a_line_that_works():
    with pytest.raises(Unusable) as raised:
        with_manifest({"v1/bot.py": BOT, "v 2/agent.py": BOT})
    runs = [read_manifest(line.encode()).run for line in raised.value.reason.splitlines()[1:]]
    assert runs == [("python", "v 2/agent.py"), ("python", "v1/bot.py")]


def test_a_folder_a_zip_and_a_tar_give_one_hash(tmp_path, workspace):
    files = {"src/bot.py": BOT, "requirements.txt": b"numpy"} | ENVIRONMENTS | CLUTTER
    write_files(files, tmp_path / "team")
    (tmp_path / "team.zip").write_bytes(zipped({f"x/{n}": data for n, data in files.items()}))
    for mode in ("", "xz"):
        with tarfile.open(tmp_path / f"team.tar.{mode}".rstrip("."), f"w:{mode}") as bundle:
            bundle.add(tmp_path / "team", ".")
    (tmp_path / "outer.zip").write_bytes(zipped({"a.pdf": "", "in.zip": zipped(files)}))
    snapshots = [snapshot_of(path, GAME, workspace) for path in tmp_path.iterdir()]
    assert len({snapshot.hash for snapshot in snapshots}) == 1
    assert snapshots[0].files().keys() == {*files, "bot.toml"} - ENVIRONMENTS.keys()


def test_an_environment_in_the_bots_own_folder_leaves_the_bot(tmp_path, workspace):
    own = {"bot.py": BOT, "lib/mine.py": b""}
    write_files(own | {"pyvenv.cfg": b"", "lib/python3.11/x.py": b""}, tmp_path / "team/code")
    assert snapshot_of(tmp_path / "team", GAME, workspace).files().keys() == {*own, "bot.toml"}


def test_requirements_above_a_bot_toml_come_along():
    files = with_manifest({"requirements.txt": b"toolz", "src/bot.toml": b'run = "x"'})
    assert files["requirements.txt"] == b"toolz"


@pytest.mark.parametrize(
    ("main", "code", "others"),
    [
        ("src/bot.py", "open('w.txt')", ["src/w.txt"]),
        ("src/bot.py", "open(f'w{1}.txt')", ["src/w1.txt"]),
        ("src/bot.py", "open('data/w.txt')", ["data/w.txt", "src/notes.txt"]),
        ("src/bot.py", "open('../data/w.txt')", ["data/w.txt"]),
        (
            "a b/bot.py",
            "import common.x, near\nopen('w.txt')",
            ["common/x.py", "a b/near.py", "a b/w.txt"],
        ),
        ("src/bot.py", "from src.near import *", ["src/near.py"]),
        ("src/pkg/bot.py", "from .near import *", ["src/pkg/near.py", "src/pkg/__init__.py"]),
        ("bot/bot.py", "from bot.near import *", ["bot/near.py", "bot/__init__.py"]),
    ],
)
def test_a_nested_program_finds_its_data_and_modules(tmp_path, main, code, others):
    source = f"{code}\nprint('started')  # hushroom_sdk run()"
    files = {main: source.encode(), "report.pdf": b""} | dict.fromkeys(others, b"")
    write_files(files, tmp_path)
    path = {"PATH": f"{sys.executable.rpartition('/')[0]}:/usr/bin:/bin", "PYTHONPATH": "/none"}
    assert subprocess.check_output(run_of(files), cwd=tmp_path, env=path) == b"started\n"


@pytest.mark.skipif(sys.platform != "linux", reason="names the systems that are not Linux")
@pytest.mark.parametrize(
    ("data", "system"),
    [(WINDOWS, "Windows"), (MACOS, "macOS"), (SPARC, "Linux on another")],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("manifest", [{}, {"bot.toml": b'run = "./bot.exe"'}])
def test_a_binary_for_another_system_is_called_that(tmp_path, workspace, data, system, manifest):
    write_files({"bot.exe": data, "README": b""} | manifest, tmp_path)
    with pytest.raises(Unusable, match=f"bot.exe was compiled for {system}"):
        build(snapshot_of(tmp_path, GAME, workspace), workspace)


def test_a_java_class_or_a_text_is_no_binary():
    assert compiled_for(b"\xca\xfe\xba\xbe\0\0\0\x41") is compiled_for(b"MZ is a name") is None


def test_stored_code_is_read_back_exactly(tmp_path, workspace):
    write_files(
        {"bot.py": BOT} | dict.fromkeys(["a\\b.txt", "..\\c", "C:/d", "e\\"], b"1"), tmp_path
    )
    snapshot = snapshot_of(tmp_path, GAME, workspace)
    with open_workspace("off") as elsewhere:
        thawed = thaw(snapshot.archive.read_bytes(), GAME, elsewhere)
        assert (thawed.hash, thawed.files()) == (snapshot.hash, snapshot.files())


@pytest.mark.parametrize("name", ["../x", "/x"])
def test_stored_code_cannot_lead_outside_its_folder(workspace, name):
    with pytest.raises(Unusable, match="No file can be called"):
        thaw(zipped({"bot.toml": 'run = "x"', name: ""}), GAME, workspace)
