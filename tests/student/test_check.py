"""`check` finds the typical mistakes, and says how to mend each."""

import os
import subprocess
import sys
import textwrap
from functools import partial

import pytest

from hushroom.commands.check.checker import check_bot
from hushroom.games import Entrant
from hushroom.games.chance import seat_seed
from hushroom.games.registry import find_game
from tests.student.bots import card_bot, folder_bot, json_lines_bot, plain_bot, room_bot
from tests.support import hushroom, hushroom_json, write

ROOM, CARDS = "escape", "guess-my-hand"
PATIENT = {"move_time": 20}


def check(bot, game, **limits):
    return check_bot(str(bot), game, PATIENT | limits)


def with_a_sibling(folder):
    write(folder / "helpers.py", "")
    return card_bot(folder, top="import helpers")


# For each: the game, the bot, words of the message, and words of the remedy.
MISTAKES = {
    "numbering from 0": (
        ROOM,
        partial(room_bot, grab="self.rng.choice(turn.legal) - 1 if turn.number == 1 else 0"),
        "grabbed handle 0",
        "not from 0",
    ),
    "a repeated handle": (ROOM, partial(room_bot, grab="1"), "again", "Never grab `forbidden`"),
    "the wrong size of guess": (
        CARDS,
        partial(card_bot, guess="turn.unseen[:13]"),
        "guessed 13 cards, but turn 1 needs 12",
        "exactly 13 - turn",
    ),
    "a card guessed twice": (
        CARDS,
        partial(card_bot, guess="self.rng.choices(turn.unseen, k=turn.guess_size)"),
        "more than once",
        "without replacement",
    ),
    "a ten written as 10": (
        CARDS,
        partial(card_bot, guess="[c.replace('T', '10') for c in turn.unseen[:turn.guess_size]]"),
        "guessed '10",
        'A ten is "T"',
    ),
    "a missing return": (CARDS, partial(card_bot, expose=""), "returned None", "Return a move"),
    "state left from the last game": (
        CARDS,
        partial(
            card_bot,
            top="shown = []",
            expose="shown.append(turn.hand[0]) or shown[turn.number - 1]",
        ),
        "not in its hand",
        "state is left from the last game",
    ),
    "trusting its own memory": (
        CARDS,
        partial(card_bot, expose="self.dealt[turn.number - 1]"),
        "already exposed",
        "substituted a move",
    ),
    "choking on an unknown key": (
        CARDS,
        partial(plain_bot, old="print(json.dumps(message))", new="assert len(message) < 8"),
        "exited with status 1",
        "ignore unknown keys",
    ),
    "choking on an unknown type": (
        CARDS,
        partial(
            plain_bot,
            old="print(json.dumps(message))",
            new="assert message['type'] in ('start', 'act', 'fault', 'end')",
        ),
        "exited with status 1",
        "unknown type",
    ),
    "the wrong id": (
        CARDS,
        partial(plain_bot, old='id=request["id"]', new='id=request["id"] + 100'),
        "never sent",
        "that request's `id`",
    ),
    "a stray print": (
        ROOM,
        partial(json_lines_bot, reply="print('thinking', move, sep='\\n', flush=True)"),
        "printed 'thinking'",
        "standard error",
    ),
    "never calling run": (CARDS, partial(card_bot, last=""), "before it said hello", "MyBot.run()"),
    "a missing library": (CARDS, partial(card_bot, top="import absent"), "exited", "requirements"),
    "a file left behind": (CARDS, with_a_sibling, "exited", "without helpers.py"),
    "a build that fails": (ROOM, partial(folder_bot, manifest='build = "false"'), "false", "Mend"),
    "a misspelt only": (
        ROOM,
        partial(folder_bot, manifest='only = {mode = "alone"}'),
        "should be 'coordinated' or 'independent'",
        "would exclude",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_typical_mistake_is_found_with_its_remedy(tmp_path, mistake):
    game, make, message, remedy = MISTAKES[mistake]
    first = check(make(tmp_path), game).findings[0]
    assert message in first.message
    assert remedy in first.remedy


def test_a_slow_import_stops_the_check_at_once(tmp_path):
    report = check(card_bot(tmp_path, top="time.sleep(60)"), CARDS, startup_time=0.5)
    [finding] = report.findings
    assert "did not say hello" in finding.message and "import only" in finding.remedy
    assert report.decisions == 0


def test_an_endless_move_is_waited_for_only_once(tmp_path):
    report = check(room_bot(tmp_path, grab="time.sleep(60)"), ROOM, move_time=0.2, setup_time=0)
    [finding] = report.findings
    assert (finding.kind, report.decisions) == ("timeout", 1)
    assert "endless loop" in finding.remedy


def test_a_missing_flush_is_told_from_a_slow_move(tmp_path):
    [finding] = check(json_lines_bot(tmp_path, "print(move)"), ROOM, move_time=0.5).findings
    assert "flush standard output" in finding.remedy


def test_a_fault_that_only_happens_to_come_late_is_not_blamed_on_state(tmp_path):
    bot = card_bot(
        tmp_path, expose=f"'' if self.seed == {seat_seed('check', 2, 0)} else turn.hand[0]"
    )
    [finding] = check(bot, CARDS).findings
    assert "game 2" in finding.where and "state" not in finding.remedy


@pytest.mark.parametrize(
    ("lines", "warning", "reproducible"),
    [
        ({"expose": "random.SystemRandom().choice(turn.hand)"}, "not-reproducible", False),
        (
            {"top": "own = random.Random(1)", "expose": "own.choice(turn.hand)"},
            "carried-state",
            True,
        ),
        ({"end": "1 / 0"}, "traceback", True),
    ],
)
def test_what_costs_no_move_is_only_a_warning(tmp_path, lines, warning, reproducible):
    report = check(card_bot(tmp_path, **lines), CARDS)
    assert report.findings == []
    assert [each.kind for each in report.warnings] == [warning]
    assert report.reproducible is reproducible


def test_the_cases_cover_the_awkward_rooms_and_respect_only():
    def rooms(**only):
        cases = find_game(ROOM).check_cases(Entrant("bot", only))
        return {(case.lineup.options["mode"], len(case.lineup.sides)) for case in cases}

    assert rooms() == {(m, n) for m in ("coordinated", "independent") for n in (1, 2, 3, 30)}
    assert rooms(mode="independent") == {("independent", n) for n in (1, 2, 3, 30)}


def test_the_command_groups_an_exception_and_shows_its_traceback(tmp_path):
    bot = room_bot(tmp_path, grab="self.rng.choice([h for h in turn.legal if h != 1])")
    shown = hushroom("check", bot, "--game", ROOM, "--move-time", 20, status=1).stdout
    assert shown.count("Problem:") == 1 and "times in all" in shown
    assert "FAILED   coordinated, room of 1" in shown and "ok       coordinated, room of 3" in shown
    assert 'bot.py", line 6, in grab' in shown and "hushroom_sdk" not in shown
    assert "skipped  coordinated, room of 30" in shown


def test_the_command_passes_a_sound_bot_and_names_its_slowest_decision(tmp_path):
    slow = f"time.sleep(0.6 * (self.seed == {seat_seed('check', 2, 3)} and turn.number == 7))"
    bot = card_bot(tmp_path, expose=f"{slow} or turn.hand[0]")
    report = hushroom_json("check", bot, "--game", CARDS, "--move-time", 1.1)
    assert (report["passed"], report["reproducible"]) == (True, True)
    assert report["slowest_decision"]["where"].endswith("game 2, West, turn 7")
    assert [warning["kind"] for warning in report["warnings"]] == ["slow-move"]
    assert report["decisions"] == 6 * 96


def test_a_missing_path_is_bad_usage(tmp_path):
    assert "no file" in hushroom("check", tmp_path / "no.py", "--game", ROOM, status=2).stderr


def test_start_up_is_given_as_the_clock_charged_it(tmp_path):
    """It waits for a processor for longer than it is allowed to start in."""
    busy = """
        import os, subprocess, sys, time
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        os.nice(10)
        while time.process_time() < 0.2: pass
    """
    first = min(os.sched_getaffinity(0))
    spin = f"import os, time; os.sched_setaffinity(0, [{first}])\n"
    spin += "while time.process_time() < 2: pass"
    with subprocess.Popen([sys.executable, "-c", spin]):
        bot = card_bot(tmp_path, top=textwrap.dedent(busy))
        report = check(bot, CARDS, startup_time=1.2, games=1)
    assert not report.findings and 0.2 <= report.startup_seconds < 1.2
