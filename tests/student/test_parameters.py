"""Parameters: declared in bot.toml, given after @, and delivered in every language."""

import json
import re
import sys

import pytest

import hushroom as api
from hushroom.commands.named_bots import split_values
from hushroom.commands.new import write_starter
from hushroom.errors import InputError
from hushroom.submissions.manifest import read_manifest
from hushroom.submissions.parameters import values_for
from hushroom.submissions.unusable import Unusable
from hushroom_sdk.testing import EscapeSeat
from tests.competition.classes import bot_source
from tests.languages.toolchains import require_language
from tests.support import hushroom, hushroom_json, write

DECLARED = """
[parameters]
focus = { default = 0, min = 0, max = 1.0 }
depth = { default = 2, min = 1, max = 5 }
style = { default = "calm", choices = ["calm", "wild one"] }
bold = false
"""
SHOWN = "print('given', __import__('json').dumps(self.parameters))"
# What each starter's `start` or first move is made to print.
WITNESSES = {
    "java": (
        "MyBot.java",
        "grab(",
        'System.out.println("given " + parameter("focus") + " " + parameters.get("style"));',
    ),
    "javascript": (
        "bot.js",
        "grab(",
        'console.log("given", this.parameters.focus, this.parameters.style);',
    ),
    "c": (
        "bot.c",
        "grab(",
        'printf("given %g %s\\n", hushroom_parameter("focus"), hushroom_text_parameter("style"));',
    ),
    "shell": ("bot.sh", "grab(", 'echo "given $parameter_focus $parameter_style";'),
}


def declared(text):
    return read_manifest(f'run = "x"\n{text}'.encode()).parameters


def make_bot(folder, first=SHOWN):
    write(folder / "bot.py", bot_source(first))
    write(folder / "bot.toml", f'run = "python bot.py"\n{DECLARED}')
    return folder


def test_values_keep_their_declared_types():
    given = {"focus": "1", "depth": "3", "style": "Wild One", "bold": "True"}
    assert json.dumps(dict(values_for(declared(DECLARED), given))) == json.dumps(
        {"focus": 1.0, "depth": 3, "style": "wild one", "bold": True}
    )
    assert repr(values_for(declared(DECLARED), {})[0]) == "('focus', 0.0)"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"focs": "1"}, "Choose from: focus, depth, style, bold"),
        ({"focus": "1.5"}, "a number from 0 up to 1.0"),
        ({"focus": "nan"}, "a number"),
        ({"depth": "2.5"}, "a whole number from 1 up to 5"),
        ({"style": "sly"}, "Choose from: calm, wild one"),
        ({"bold": "1"}, "Choose from: false, true"),
    ],
)
def test_a_wrong_name_or_value_is_refused_with_the_choices(given, message):
    with pytest.raises(InputError, match=message):
        values_for(declared(DECLARED), given)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a = { min = 0, max = 1 }", "needs a default"),
        ("a = { default = 2, min = 0, max = 1 }", "not from min to max"),
        ("a = { default = 2, choices = [1] }", "not a choice"),
        ("a = { default = 1, min = 0, max = 2, log = true }", "a min above 0"),
        ('a = { default = "x", min = 0 }', "only if all are numbers"),
        ("a = { default = 1, maximum = 2 }", "parameters.a.maximum"),
        ("a = inf", "needs a default"),
        ("a = 2026-01-01", "needs a default"),
        ('"a; rm" = 1', "only letters"),
    ],
)
def test_a_wrong_declaration_names_its_cause(line, message):
    with pytest.raises(Unusable, match=message):
        declared(f"[parameters]\n{line}")


def test_an_at_sign_in_a_path_or_a_value_is_left_alone(tmp_path):
    (bot := tmp_path / "me@school" / "a@b=c").mkdir(parents=True)
    assert split_values(str(bot)) == (str(bot), {})
    assert split_values(f"{bot.parent}@to=me@home") == (str(bot.parent), {"to": "me@home"})
    assert split_values(f"{bot}@to=me@home,n=2") == (str(bot), {"to": "me@home", "n": "2"})
    with pytest.raises(InputError, match="each value once"):
        split_values(f"{bot.parent}@focus")


def test_values_reach_only_their_own_bot_and_the_audit_repeats_them(tmp_path):
    bot = make_bot(tmp_path / "my", f"{SHOWN}; self.rng.sample(range(9), self.parameters['depth'])")
    flags = ("--players", 3, "--games", 3, "--max-turns", 20, "--out", tmp_path / "r")
    done = hushroom("play", "escape", f"{bot}@depth=5,bold=true", bot, *flags)
    assert set(re.findall(r"(\S+) \(seat \d\) \| given (.*)", done.stderr)) == {
        ("my@depth=5,bold=true", '{"focus": 0.0, "depth": 5, "style": "calm", "bold": true}'),
        ("my", '{"focus": 0.0, "depth": 2, "style": "calm", "bold": false}'),
    }
    assert {team["verdict"] for team in hushroom_json("audit", tmp_path / "r")["teams"]} == {
        "clean"
    }


def test_a_bot_in_this_process_or_in_a_test_has_them_too(tmp_path, capsys, monkeypatch):
    bot = make_bot(tmp_path)
    api.play("escape", f"{bot}@depth=4", players=1, in_process=True)
    assert '"depth": 4' in capsys.readouterr().out
    write(bot / "mine.py", bot_source().replace("run(Room, Cards)", ""))
    monkeypatch.syspath_prepend(bot)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    assert EscapeSeat(__import__("mine").Room, 3).bot.parameters["style"] == "calm"


@pytest.mark.parametrize("language", WITNESSES)
@pytest.mark.slow
def test_every_language_is_given_them(tmp_path, language):
    require_language(language)
    name, function, statement = WITNESSES[language]
    source = write_starter(tmp_path, "escape", language).read_text()
    body = source.index("{", source.index(function)) + 1
    head = "#include <stdio.h>\n" * (language == "c")
    (tmp_path / name).write_text(f"{head}{source[:body]} {statement}{source[body:]}")
    with (tmp_path / "bot.toml").open("a") as file:
        file.write(DECLARED)
    bot = f"{tmp_path}@focus=0.25,style=wild one"
    done = hushroom("play", "escape", bot, "--players", 1, "--move-time", 20)
    assert "given 0.25 wild one" in done.stderr
