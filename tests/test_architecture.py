"""The boundaries that docs/architecture.md draws."""

import ast
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

PACKAGES = {
    "hushroom_protocol": ROOT / "protocol",
    "hushroom": ROOT / "referee",
    "hushroom_sdk": ROOT / "sdk",
    "hushroom_bots": ROOT / "bots",
}
MAY_IMPORT = {
    "hushroom_protocol": set(),
    "hushroom": {"hushroom_protocol", "hushroom_sdk"},
    "hushroom_sdk": {"hushroom_protocol"},
    "hushroom_bots": {"hushroom_sdk"},
}
GAME_FOLDERS = [ROOT / "referee/hushroom/games" / name for name in ("escape", "guess_my_hand")]
NAMES_A_GAME = re.compile(r"(?i:guess.?my.?hand)|\bEscape\b(?! sequences)|[\"'./]escape\b(?!\()")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_run_one_way(package):
    files = list((PACKAGES[package] / package).rglob("*.py"))
    used = {name.partition(".")[0] for path in files for name in imported(path)}
    assert files
    assert (used & set(PACKAGES)) - {package} == MAY_IMPORT[package]


def test_only_play_in_one_process_imports_the_sdk():
    files = (ROOT / "referee/hushroom").rglob("*.py")
    importers = [path.name for path in files if any("_sdk" in name for name in imported(path))]
    assert sorted(importers) == ["episodes.py", "in_process.py"]


def test_the_tests_and_the_scripts_do_not_import_each_other():
    for folder, other in (("tests", "scripts"), ("scripts", "tests")):
        names = {name for path in (ROOT / folder).rglob("*.py") for name in imported(path)}
        assert folder in (packages := {name.partition(".")[0] for name in names})
        assert other not in packages


def test_all_sql_is_in_results():
    files = (ROOT / "referee/hushroom").rglob("*.py")
    assert {p.parent.name for p in files if re.search(r"SELECT |INSERT ", p.read_text())} == {
        "results"
    }


def test_the_manual_names_every_part():
    page = (ROOT / "docs/architecture.md").read_text()
    parts = [path.parent.name for path in (ROOT / "referee/hushroom").glob("*/__init__.py")]
    assert parts and [part for part in parts if f"`{part}/`" not in page] == []


def test_the_core_names_no_game():
    assert NAMES_A_GAME.search('find_game("escape")') and NAMES_A_GAME.search(
        "GuessMy guess_my_hand"
    )
    offenders = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for path in (ROOT / "referee/hushroom").rglob("*.py")
        if not any(path.is_relative_to(folder) for folder in GAME_FOLDERS)
        for line in path.read_text().splitlines()
        if NAMES_A_GAME.search(line)
    ]
    assert offenders == []


@pytest.mark.parametrize("folder", GAME_FOLDERS, ids=lambda folder: folder.name)
def test_rules_have_no_io_and_no_clock(folder):
    used = {name.partition(".")[0] for name in imported(folder / "rules.py")}
    assert used <= {"array", "collections", "functools", "math", "typing", "hushroom"}


def third_party_modules_after(statement):
    script = (
        f"import sys; before = set(sys.modules); {statement}\n"
        "new = (m for n, m in sys.modules.items() if n not in before)\n"
        "print(*{m.__name__.partition('.')[0] for m in new if getattr(m, '__file__', None)})"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    names = set(done.stdout.split()) - sys.stdlib_module_names
    return {name for name in names if not name.startswith("_sysconfigdata")}


def test_the_sdk_loads_only_zmq_msgpack_and_the_standard_library():
    loaded = third_party_modules_after("import hushroom_sdk")
    assert "hushroom_sdk" in loaded
    assert loaded <= {"hushroom_sdk", "hushroom_protocol", "zmq", "msgpack"}


def test_a_worker_loads_none_of_the_heavy_libraries():
    loaded = third_party_modules_after(
        "import hushroom.running.worker, hushroom.running.jobs, hushroom.games.registry as r; "
        "[r.find_game(name) for name in r.game_names()]"
    )
    assert loaded == {"hushroom", "hushroom_protocol", "msgpack", "psutil"}
