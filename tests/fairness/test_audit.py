"""Cheats are named from ten games, and honest bots are not."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing

import msgpack
import pytest

from hushroom.results.reader import open_results
from tests.fairness.entrants import entrant
from tests.support import hushroom, hushroom_json, require_sandbox, write

CARDS = ("guess-my-hand",)
ROOM = ("escape", "--players", 8, "--max-turns", 60)
UNSANDBOXED = ("--sandbox", "off")


def play(folder, game, *players, flags=()):
    (notes := folder / "notes").mkdir()
    bots = [entrant(folder, player, notes) if "." in player else player for player in players]
    out = folder / "out.hushroom"
    hushroom("play", *game, *bots, "--games", 10, "--seed", 1, "--out", out, "--quiet", *flags)
    return out


def audit(out, *flags, status=0):
    """Each team's verdict, followed by its evidence."""
    teams = hushroom_json("audit", out, *flags, status=status)["teams"]
    return {each["team"]: f"{each['verdict']}: {' '.join(each['evidence'])}" for each in teams}


def stored_verdicts(out):
    with open_results(out) as results:
        return {
            each["team"]: each["verdict"] for each in results.meta("audit", {"teams": []})["teams"]
        }


def change(out, statement, *values):
    with closing(sqlite3.connect(out)) as connection, connection:
        connection.execute(statement, values)


def test_note_passers_are_suspect_even_if_they_crash_alone(tmp_path, start):
    players = ("cards.NotePasser", "cards.BrittleNotePasser")
    require_sandbox()
    verdicts = audit(play(tmp_path, CARDS, *players, flags=UNSANDBOXED), status=1)
    assert all(each.startswith("suspect: It knew more") for each in verdicts.values())
    assert "It scored 156.0 at the table" in verdicts["NotePasser"]
    assert "exited with status 1" in verdicts["BrittleNotePasser"]


@pytest.mark.slow
def test_modest_note_passers_on_both_sides_lose_their_gain_in_a_sandbox(tmp_path, start):
    require_sandbox()
    out = play(tmp_path, CARDS, *["cards.ModestNotePasser"] * 2, flags=UNSANDBOXED)
    verdicts = audit(out, status=1)
    assert [*stored_verdicts(out).values()] == ["suspect", "suspect"]
    assert all("without the sandbox" in each for each in verdicts.values())


@pytest.mark.slow
def test_reply_timers_are_suspect_and_their_opponents_are_not(tmp_path, start):
    verdicts = audit(
        play(tmp_path, CARDS, "cards.BitTimer", "random", flags=("--games", 20)), status=1
    )
    assert verdicts["BitTimer"].startswith("suspect") and "evened out" in verdicts["BitTimer"]
    assert verdicts["random"].startswith("clean")


@pytest.mark.slow
def test_in_a_shared_room_only_the_program_that_gains_is_blamed(tmp_path, start):
    require_sandbox()
    players = ("rooms.NotePasser", "rooms.NotePasser", "rooms.Settler")
    out = play(tmp_path, ROOM, *players, flags=UNSANDBOXED)
    hushroom("audit", out, status=1)
    assert stored_verdicts(out) == {
        "NotePasser": "suspect",
        "NotePasser-2": "suspect",
        "Settler": "clean",
    }


@pytest.mark.slow
def test_an_unseeded_team_is_not_blamed_for_a_room_mates_gain(tmp_path):
    require_sandbox()
    players = [*["rooms.NotePasser"] * 7, "rooms.Unseeded"]
    out = play(tmp_path, ROOM, *players, flags=(*UNSANDBOXED, "--games", 13, "--max-turns", 90))
    verdict = audit(out, "--team", "Unseeded")["Unseeded"]
    assert verdict.startswith("not-reproducible") and "no team is blamed" in verdict


def test_a_room_that_never_escaped_is_not_played_again(tmp_path):
    out = play(tmp_path, ("escape", "--players", 12, "--max-turns", 1), "rooms.Unseeded")
    verdict = audit(out)["Unseeded"]
    assert verdict.startswith("not-reproducible") and "new games" not in verdict


def test_a_learner_is_clean_and_a_timed_search_is_no_finding(tmp_path):
    out = play(tmp_path, CARDS, "cards.Learner", "cards.Searcher", flags=("--move-time", 0.004))
    verdicts = audit(out)
    assert verdicts["Learner"].startswith("clean")
    assert verdicts["Searcher"].startswith("not-reproducible")


@pytest.mark.slow
def test_honest_bots_that_do_worse_alone_are_cleared_by_the_experiment(tmp_path):
    out = play(tmp_path, CARDS, "cards.Bookkeeper", "cards.Unseeded", flags=("--games", 30))
    verdicts = audit(out)
    assert all(each.startswith("not-reproducible") for each in verdicts.values())
    assert "no proof of a gain" in verdicts["Bookkeeper"]


def test_a_bot_that_only_wants_a_file_outside_the_sandbox_is_not_accused(tmp_path):
    require_sandbox()
    out = play(tmp_path, CARDS, "cards.Homesick", "random", flags=UNSANDBOXED)
    verdict = audit(out, "--team", "Homesick")["Homesick"]
    assert verdict.startswith("not-reproducible") and "FileNotFoundError" in verdict


@pytest.fixture(scope="module")
def honest_file(tmp_path_factory):
    return play(tmp_path_factory.mktemp("honest"), CARDS, "random", "example")


@pytest.fixture
def out(honest_file, tmp_path):
    return shutil.copy(honest_file, tmp_path / "out.hushroom")


def test_rescoring_finds_each_kind_of_change(out):
    with open_results(out) as results:
        steps = list(results.stored_game(4).record.steps())
    packed = b"".join(map(msgpack.packb, [steps[1], *steps[1:]]))
    change(out, "UPDATE meta SET value = '\"0\"' WHERE key = 'commitment'")
    change(out, "UPDATE sides SET score = score + 1 WHERE game = 3 AND side = 0")
    change(out, "UPDATE moves SET steps = ? WHERE game = 4", zlib.compress(packed))
    change(out, "UPDATE moves SET steps = x'00' WHERE game = 5")
    change(out, "DELETE FROM moves WHERE game = 6")
    found = hushroom_json("audit", out, status=1)
    expected = {
        None: "commitment",
        3: "the file has the teams' scores",
        4: "not in its hand",
        5: "damaged",
        6: "missing",
    }
    assert [each["game"] for each in found["mismatches"]] == [*expected]
    assert all(expected[each["game"]] in each["problem"] for each in found["mismatches"])
    assert [each["verdict"] for each in found["teams"]] == ["clean", "clean"]


def test_a_read_only_file_is_audited_and_left_alone(out):
    out.chmod(0o400)
    before = out.read_bytes()
    done = hushroom("audit", out, "--team", "random")
    assert "random: clean" in done.stdout and "not stored" in done.stderr
    assert out.read_bytes() == before


def test_seats_that_were_launched_by_hand_cannot_be_replayed(out):
    change(out, "UPDATE teams SET bot = 'external' WHERE team = 'random'")
    verdict = audit(out, "--team", "random")["random"]
    assert verdict.startswith("not-reproducible") and "launched by hand" in verdict


def test_a_verdict_does_not_outlive_its_submission(tmp_path):
    for player in ("rooms.Settler", "rooms.Learner"):
        entrant(tmp_path / "class", player)
    out = tmp_path / "out.hushroom"
    settings = 'game = "escape"\nsubmissions = "class"\ngames = 2\nrooms = [3]\npair_seats = []'
    contest = write(tmp_path / "out.toml", f"{settings}\nmax_turns = 10")
    hushroom("compete", contest)
    assert json.loads(hushroom("audit", out, "--json").stdout)["rescored"] == 4
    assert stored_verdicts(out) == {"Learner": "clean", "Settler": "clean"}
    write(tmp_path / "class/Learner/README", "A second try.")
    hushroom("compete", contest)
    assert stored_verdicts(out) == {"Settler": "clean"}
