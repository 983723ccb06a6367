"""Sweeps, files as settings, rosters and measures, in games from outside the core."""

import csv
import io
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hushroom import InputError, compare, compete, play, tune
from hushroom.commands.compete.competition import read_competition
from hushroom.commands.compete.planner import Planner
from hushroom.commands.course import Course
from hushroom.games import Entrant, File, Setting
from hushroom.games.registry import find_game
from hushroom.results.export import write_standings
from hushroom.results.reader import open_results
from tests.competition.classes import stored_games
from tests.competition.other_games import TRAWL, other_games, write_bots  # noqa: F401
from tests.support import hushroom, hushroom_json, write

pytestmark = pytest.mark.usefixtures("other_games")


def divisions(source=".", teams="abcd", **flags):
    planner = Planner(read_competition(Path(source), flags))
    return {d.name: d for d in planner.divisions([*map(Entrant, teams)], (), outline=False)}


def test_a_sweep_is_the_same_however_it_is_written():
    expected = divisions(game="trawl", sweep=["net=1,2.5", "days=5,10"])
    assert [*expected] == [f"trawl-days-{d}-net-{n}" for d in (5, 10) for n in (1, 2.5)]
    last = expected["trawl-days-10-net-2.5"]
    assert (last.title, last.labels) == ("Trawl, days 10, net 2.5", {"days": 10, "net": 2.5})
    assert {each.options["days"] for each in last.lineups} == {10}
    assert divisions(game="trawl", sweep=["Days = 5, 10, 5,", "--net=[1.0,2.5]"]) == expected
    for text in ("[sweep]\ndays = [5, 10]\nnet = '1, 2.5'", "sweep = ['days=5,10', 'net=1,2.5']"):
        file = write(Path("c.toml"), f"game = 'trawl'\nsubmissions = '.'\n{text}")
        assert divisions(file) == expected
    assert [*divisions(file, days=3)] == ["trawl-net-1", "trawl-net-2.5"]


def test_a_folder_is_swept_and_a_files_paths_start_beside_it():
    for name in ("b, 2.txt", "a.txt", ".DS_Store", "Thumbs.db", "old/c.txt"):
        write(Path("term/boards", name), "7")
    for text in ("board = 'boards'", "[sweep]\nboard = ['boards\\a.txt', 'boards/b, 2.txt']"):
        file = write(Path("term/c.toml"), f"game = 'darts'\nsubmissions = '.'\n{text}")
        assert [d.labels["board"] for d in divisions(file).values()] == ["a.txt", "b, 2.txt"]
    assert divisions(game="darts", board="term/boards") == divisions(file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_files_text_is_the_same_however_it_was_saved(encoding):
    assert File("map", "é\r\n7\r\n".encode(encoding)).text == "é\n7\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"sweep": "dyas=1"}, "Did you mean `days`?"),
        ({"sweep": "days"}, "Give a setting and its values"),
        ({"sweep": "days="}, "has no values"),
        ({"sweep": "days=1,x"}, "`days` of --sweep is 'x'"),
        ({"sweep": ["days=1", "days=2"]}, "names days twice"),
        ({"sweep": "days=1", "days": 2}, "Keep only one"),
        ({"sweep": {"days": range(1, 99), "net": range(1, 99)}}, "9,604 combinations"),
        ({"sweep": "map=nowhere"}, "nowhere is no file"),
        ({"map": "nowhere"}, "--map: nowhere is no file"),
        ({"sweep": {"map": [File("a", b"1"), File("a", b"2")]}}, "two that are called a"),
        ({"rosters": "together", "game": "nearest"}, "cannot all play together. Nearest takes 2"),
        ({"rosters": "alone", "game": "escape"}, "plans its own divisions"),
        ({"rosters": "house", "house_bot": "gredy"}, "Did you mean `greedy`?"),
        ({"house_bot": "greedy"}, "Add --rosters house"),
    ],
)
def test_a_mistake_is_named(flags, message):
    with pytest.raises(InputError, match=re.escape(message)):
        divisions(**{"game": "trawl"} | flags)


def test_a_division_that_a_setting_does_not_touch_is_played_once():
    found = divisions(game="escape", sweep=["rooms=3,5", "max_turns=50,60"])
    assert sorted(found) == [
        *(f"coordinated-{n}-max_turns-{t}-rooms-{n}" for n in (3, 5) for t in (50, 60)),
        *(f"independent-6-max_turns-{t}" for t in (50, 60)),
    ]


def test_a_student_is_tried_at_both_ends_of_the_courses_sweep():
    file = write(Path("c.toml"), "game = 'trawl'\nsweep = { days = [2, 3, 4], net = [1, 5] }")
    course = Course(None, [], {"competition": file})
    tried = [(lineup.options["days"], lineup.options["net"]) for _, lineup in course.lineups()]
    assert tried == [(2, 1), (4, 5)] and course.flags(4)["days"] == 2


def test_a_game_keeps_a_setting_that_it_calls_tables(monkeypatch):
    game, own = type(find_game("nearest")), (Setting("tables", int, 3, "of its own"),)
    monkeypatch.setattr(game, "competition_settings", own)
    lineups = divisions(game="nearest", tables=2)["nearest"].lineups
    assert (len(lineups), lineups[0].options["tables"]) == (12, 2)


def test_the_usual_rosters():
    def seated(division):
        return ["".join(x.team_at(s)[0] for s in range(len(x.sides))) for x in division.lineups]

    assert {name: seated(each) for name, each in divisions(game="party", teams="ab").items()} == {
        "alone": ["aaaa", "bbbb"],
        "house": ["arrr", "rarr", "rrar", "rrra", "brrr", "rbrr", "rrbr", "rrrb"],
        "pairs": ["abab", "baba"],
        "together": ["ab", "ba"],
    }
    [pairs] = divisions(game="guess-my-hand", teams="abc", rosters="pairs", tables=3).values()
    assert len({frozenset(each) for each in seated(pairs)}) == 3


def test_rosters_are_ranked_and_seats_scores_and_measures_are_exported():
    folder = write_bots(Path("in"), "party", a="7 + request['seat']", b=20)
    write(Path("board"), "7")
    flags = {"game": "party", "games": 1, "out": "r", "seed": 3, "board": "board"}
    compete(folder, rosters="alone", **flags)
    found = compete(folder, rosters="together,alone", **flags)
    assert found.overall[0]["ranks"].keys() == {"alone", "together"}
    row = next(r for r in found.games() if (r["division"], r["team"]) == ("alone", "a"))
    assert row["seat_scores"] in ([0, 1, 2, 3], [1, 0, 1, 2])
    assert (row["throw"], row["board"]) == (8.5, "board")
    assert found.standings[0]["measures"] == {"games": 1, "throw": 7.5}
    with open_results(Path("r")) as results:
        write_standings(results, text := io.StringIO())
    row = next(csv.DictReader(io.StringIO(text.getvalue())))
    assert (row["games"], row["measure_games"], row["throw"]) == ("2", "1.0", "7.5")
    with pytest.raises(InputError, match=r"rosters: it has .* can only be added"):
        compete(folder, rosters="alone", **flags)


def test_a_released_game_gets_sweeps_and_drawn_tables_with_any_number_of_workers():
    folder = write_bots(Path("in"), "nearest", a=1, b=2, c=3)
    flags = {"game": "nearest", "sweep": "highest=3,9", "tables": 3, "games": 2, "seed": 1}
    one, two = (compete(folder, **flags, workers=n, out=f"r{n}") for n in (1, 2))
    assert stored_games(Path("r1")) == stored_games(Path("r2")) and one.standings == two.standings
    assert sorted((row["highest"], row["games"]) for row in one.standings) == [
        *[(3, 4)] * 3,
        *[(9, 4)] * 3,
    ]


@pytest.mark.slow
def test_a_sweep_of_maps_grows_and_outlives_its_files():
    maps = Path(shutil.copytree(TRAWL / "trawl/maps", "maps"))
    later = shutil.move(maps / "strait.txt", ".")
    (maps / "islands.txt").unlink()
    spots = {name: [4.5, 1.5 + place] for place, name in enumerate("abcd")}
    folder = write_bots(Path("in"), "trawl", **spots)
    flags = {"game": "trawl", "map": "maps", "days": 1, "out": "r", "games": 1}

    write(maps / "broken.txt", "H?")
    with pytest.raises(InputError, match=r"played with broken\.txt: row 1 has '\?'"):
        compete(folder, tables=2, **flags)
    (maps / "broken.txt").unlink()
    compete(folder, tables=2, **flags)
    before = stored_games(Path("r"))
    shutil.move(later, maps)
    write_bots(folder, "trawl", late=[4.5, 2.5])
    compete(folder, **flags)
    after = stored_games(Path("r"))
    assert after[:2] == before and len(after) == 2 + 1 + 2

    write(maps / "bay.txt", "H9")
    with pytest.raises(InputError, match=r"map: bay\.txt has been edited"):
        compete(folder, **flags)
    shutil.rmtree(maps)
    with closing(sqlite3.connect("r")) as file:
        assert file.execute("SELECT count(*) FROM bots WHERE hash LIKE 'file-%'").fetchone() == (2,)
    assert hushroom_json("audit", "r", "--team", "late")["mismatches"] == []
    hushroom("report", "r", "--out", "report")
    page = Path("report/index.html").read_text()
    [chart] = map(json.loads, re.findall(r'application/json">(.*?)</script>', page))
    assert (chart["x_names"], len(chart["points"])) == (["bay.txt", "strait.txt"], 10)
    assert ">Miles</th>" in page and [*Path("report/games").iterdir()]


def test_a_game_with_one_seat_is_played_compared_tuned_and_ranked():
    folder = write_bots(Path("in"), "darts", near=7, far=20)
    near, far, quick = folder / "near.py", folder / "far.py", {"in_process": True, "seed": 1}
    assert play("darts", far, board=File("b", b"20"), **quick).games[0].scores in ([0], [1])
    assert compare(near, far, game="darts", **quick).better == "near"
    write_bots(Path("mine"), "darts", bot="self.parameters['aim']")
    write(
        Path("mine/bot.toml"),
        "run = 'python bot.py'\n[parameters]\naim = {default=0, min=0, max=8}",
    )
    assert tune("mine", game="darts", trials=6, games=8, **quick).parameters["aim"] > 4
    assert hushroom_json("check", near, "--game", "darts", "--games", 1)["passed"]
    rows = compete(folder, game="darts", games=20, tables=1, out="r").standings
    assert [(row["rank"], row["team"], row["games"]) for row in rows] == [
        (1, "near", 20),
        (2, "far", 20),
    ]
