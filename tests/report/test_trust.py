"""A report that a student can trust, on a class of 12 with crashing and excluded teams."""

import html
import json
import re

import pytest

from hushroom.report.causes import cause_of_exclusion
from hushroom.report.folder import Folder
from hushroom.results.reader import Team
from hushroom.results.store import open_to_annotate
from tests.competition.scores import CAP, abandoned_by, luck, plant, rows_of
from tests.report.browsing import numbers_of, settle, table, texts, visit
from tests.report.classroom import site_of
from tests.support import hushroom, write

LONG = "The Extraordinarily Long Team Name "
SOUND = ["strategies_1", "strategies_10", LONG + "Alpha", LONG + "Beta", "lee", "saboteur"]
TEAMS = [*SOUND, "slow", "quits", "crashes", "~ruler (yardstick)"]
EXITED = "It exited with status 1 before it said hello."


def score(teams, deal):
    if "quits" in teams:
        return 1 if deal == 1 else abandoned_by(["quits"], teams)
    if "crashes" in teams and deal % 4 == 0:
        return abandoned_by(["crashes"], teams)
    return CAP if teams == ("lee", "saboteur") else luck(deal) + 60 * ("slow" in teams)


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twelve")
    file = plant(folder / "r", TEAMS, score, rooms=[3, 6])
    with open_to_annotate(file) as store, store.connection:
        for name in ("first", "second", "third"):
            row = Team(name, exclusion=EXITED, output="SyntaxError: invalid syntax")
            store.connection.execute("INSERT INTO teams VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hushroom.report.sample.affordable", lambda *_: ())  # no moves are planted
        Folder(folder / "site").write(site_of(file).files)
    return folder


def test_each_exclusion_has_its_own_cause_and_none_of_its_code(tmp_path):
    bots = {
        "syntax": "x = 1\ndef secret_plan(:",
        "imports": "try: import absent\nexcept ImportError: import torchh as secret_plan",
        "writes": "open('/no/such/secret_plan', 'w')",
        "divides": "secret_plan = 1 / 0",
    }
    for name, source in bots.items():
        write(tmp_path / "in" / f"{name}.py", source)
    command = ("compete", tmp_path / "in", "--game", "escape", "--out", tmp_path / "r")
    hushroom(*command, "--yardsticks", "random", "--rooms", 1, "--games", 1, "--sandbox", "off")
    files = site_of(tmp_path / "r").files
    causes = {
        "syntax": "syntax error on line 2. Correct it",
        "imports": "a module that is missing, torchh. Hand that file in",
        "writes": "read or write at a path that does not exist",
        "divides": "It stopped with ZeroDivisionError",
    }
    for name, cause in causes.items():
        assert (
            cause in files[f"teams/{name}.html"].decode() and cause in files["index.html"].decode()
        )
    assert not any(b"secret_plan" in content for content in files.values())


@pytest.mark.parametrize(
    ("reason", "output", "said"),
    [
        (EXITED, "OSError: [Errno 30] Read-only file system: '/usr/Doe'", "where a bot may not"),
        (EXITED, "/bot/Doe.js:7\nlet (\n\nSyntaxError: Unexpected end\n  at x", "on line 7"),
        (EXITED, "Error: Cannot find module 'Doe'\n  at load", "a module that is missing"),
        ("The build exited with status 1.", "Doe.java:3: error: ';' expected", "does not compile"),
        (EXITED, "DoeError: {line} {0}", "is withheld"),
        ("It holds several bots (Doe.py, b.py). Hand in one.", "", "is withheld"),
    ],
)
def test_with_aliases_a_cause_names_nobody_and_says_what_is_withheld(reason, output, said):
    public = cause_of_exclusion(Team("Doe", exclusion=reason, output=output), aliased=True)
    assert said in public and "withheld" in public and "Doe" not in public


def test_exclusions_are_on_the_first_screen_and_a_yardstick_is_tagged_once(page, classroom):
    visit(page, classroom / "site/index.html")
    banner = page.locator(".banner", has_text="3 teams could not play: first, second, third.")
    assert banner.bounding_box()["y"] < 300
    assert "9 teams and 1 yardstick," in texts(page, ".lede")[0]
    for name in ("index", "run", "replays"):
        visit(page, classroom / f"site/{name}.html")
        labels = [each for each in texts(page, "th, dt") if "ruler" in each]
        assert labels and all(label.count("yardstick") == 1 for label in labels)


def test_the_table_its_lines_and_each_teams_page_give_one_answer(page, classroom):
    rows = {team: row for team, row in rows_of(classroom / "r").items() if row["rank"]}  # the pairs
    assert rows["lee"]["rank"] == 1 < rows["slow"]["rank"] < rows["quits"]["rank"]
    visit(page, classroom / "site/index.html")
    pairs = page.locator("#division-3")
    shown = {row[1]: row[0].lstrip("=") for row in table(pairs.locator("tbody")) if row[0]}
    assert shown == {team: str(row["rank"]) for team, row in rows.items()}
    assert pairs.locator(".new-rank").count() == len({*shown.values()}) - 1
    assert "lee and saboteur do far worse together" in pairs.text_content()
    for team in ("lee", "slow", "quits"):
        said = (classroom / f"site/teams/{team}.html").read_text()
        said = said.split("Pairs, room of 6")[2].split("</th>")[0]
        behind, _, level = html.unescape(said).replace("<wbr>", "").partition("Level with")
        ahead = [other for other, row in rows.items() if row["rank"] < rows[team]["rank"]]
        assert re.findall("<bdi>(.*?)</bdi>", behind) == ahead
        assert re.findall("<bdi>(.*?)</bdi>", level) == rows[team]["tied_with"]


def test_the_heat_map_and_the_chart_show_abandoned_games_and_thin_evidence(page, classroom):
    visit(page, classroom / "site/index.html")

    def cell(team, other):
        found = page.locator(f'.heat td[title^="{team}, with {other}:"]')
        return " ".join(found.text_content().split()), found.get_attribute("class").split()

    assert cell("lee", "quits") == ("1.0 1/20", ["thin"])
    assert cell("quits", "lee") == ("950.0", ["shade-0", "failed"])
    assert cell("lee", "crashes")[0].endswith(" 15/20") and cell("lee", "slow")[1][0] != "thin"
    letters = texts(page, ".heat thead th")
    assert [*"ABCDEFGHI"] == letters and "H crashes" in texts(page, ".heat tbody th")
    numbers = numbers_of(page, "Turns against room size")
    assert numbers["crashes"]["3"].endswith("†") and not numbers["lee"]["3"].endswith("†")
    assert page.locator(".chart details").first.text_content().count("capped or abandoned") == 1


def test_on_a_phone_names_stay_whole_and_in_sight_while_a_table_scrolls(page, classroom):
    page.set_viewport_size({"width": 390, "height": 740})
    visit(page, classroom / "site/index.html")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    heights = "found => found.map(each => each.offsetHeight)"
    assert max(page.locator("th bdi", has_text="strategies_10").evaluate_all(heights)) < 30
    for box in page.locator(".scroll:has(.standings), .scroll:has(.heat)").all():
        assert box.locator("xpath=preceding-sibling::*[1]").inner_text() == "Scroll for more →"
        box.evaluate("box => box.scrollLeft = 10000")
        assert box.evaluate("box => box.scrollLeft") > 100
        assert box.locator("tbody th").first.bounding_box()["x"] >= box.bounding_box()["x"] - 1
    page.set_viewport_size({"width": 1400, "height": 740})
    page.locator(".cue:visible").first.wait_for(state="detached")


def test_a_chart_never_cuts_two_names_to_one_label(page, classroom):
    names = [LONG + "Alpha", LONG + "Beta", f"A{LONG}x{LONG}1", f"A{LONG}y{LONG}1", "lee"]
    chart = {"kind": "dots", "x_label": "", "y_label": "", "series": names, "columns": ["x"]}
    chart["points"] = [{"series": name, "x": "x", "y": 1} for name in names]
    visit(page, classroom / "site/index.html")
    page.evaluate(
        f"""() => Hushroom.drawings.draw(document.body.appendChild(Hushroom.el("div.probe")),
            {{...{json.dumps(chart)}, bySeries: new Map()}}, 340)"""
    )
    settle(page)
    labels = [*filter(None, texts(page, ".probe .ytick"))]
    assert len({*labels}) == 5 and max(map(len, labels)) <= 18
