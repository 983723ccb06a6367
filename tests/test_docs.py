"""The manual's links lead somewhere, its flags exist, and its bots play."""

import re
import subprocess
import sys

import pytest

from hushroom.cli.app import COMMANDS, load_command
from tests.support import ROOT, hushroom_json

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_flag_that_is_shown_with_a_command_exists():
    commands = {name: load_command(name) for name in COMMANDS}
    text = "\n".join(page.read_text().replace("\\\n", "") for page in PAGES)
    shown = [
        (command, flag)
        for command, rest in re.findall(rf"hushroom ({'|'.join(commands)})\b([^`#|\n]*)", text)
        for flag in re.findall(r"--[\w-]+", rest)
    ]
    known = {(name, o) for name, each in commands.items() for p in each.params for o in p.opts}
    assert len(shown) > 40
    assert [pair for pair in shown if pair not in known and pair[1] != "--help"] == []


@pytest.mark.parametrize(
    ("index", "game"), [(0, ("escape", "--players", 4)), (1, ("guess-my-hand", "random"))]
)
def test_the_first_bots_that_students_copy_play_without_fault(tmp_path, index, game):
    page = (ROOT / "docs/writing-a-bot.md").read_text()
    (tmp_path / "bot.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[index])
    played = hushroom_json("play", game[0], tmp_path / "bot.py", *game[1:], "--games", 5)
    assert {(each["outcome"] == "capped", len(each["faults"])) for each in played["games"]} == {
        (False, 0)
    }


def test_the_example_of_the_python_api_runs():
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.S)
    assert "MyBot" in subprocess.check_output([sys.executable, "-c", example], text=True)
