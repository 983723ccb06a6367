"""A report on several weeks."""

import shutil
from pathlib import Path

import pytest

from hushroom.report.term import in_order_of_weeks
from hushroom.results.store import open_to_annotate
from tests.competition.classes import make_class
from tests.competition.scores import rows_of
from tests.report.browsing import table, texts, visit
from tests.report.classroom import everything_in
from tests.support import hushroom, hushroom_json


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    """In the order in which a shell lists them."""
    folder = tmp_path_factory.mktemp("term")
    command = ("compete", folder / "in", "--game", "escape", "--rooms", 2, "--pair-seats", "")
    command += ("--games", 2, "--max-turns", 9, "--yardsticks", "random", "--sandbox", "off")
    make_class(folder / "in", steady="pass", learner="pass", quitter="pass")
    hushroom(*command, "--out", folder / "week9.hushroom")
    make_class(folder / "in", learner="self.rng.random()")
    hushroom(*command, "--out", folder / "week10.hushroom", "--skip", "quitter")
    return sorted(folder.glob("*.hushroom"))


@pytest.mark.slow
def test_each_team_sees_its_weeks_the_yardstick_and_when_its_code_changed(page, weeks, tmp_path):
    assert hushroom("report", *weeks, "--out", tmp_path).stderr == ""
    visit(page, tmp_path / "index.html")
    assert texts(page, ".lede")[0].startswith("week10: 2 teams")
    page.get_by_role("link", name="Progress").click()
    page.wait_for_url("**/progress.html")
    header, *rows = table(page.locator(".weeks"))
    cells = {row[0]: row[1:] for row in rows}
    assert header == ["Team", "week9", "week10"] and cells["quitter"][1] == "\N{EN DASH}"
    for column, file in enumerate(reversed(weeks)):
        for team, row in rows_of(file).items():
            assert (
                f"{row['mean']:.2f}\n{row['low']:.2f} to {row['high']:.2f}" in cells[team][column]
            )
            assert ("new code" in cells[team][column]) == ((team, column) == ("learner", 1))

    visit(page, tmp_path / "teams/learner.html")
    assert texts(page, ".weeks tbody th") == ["learner", "random (yardstick)"]
    assert page.locator(".progress .errorbar .yerror").count() == 4
    assert texts(page, ".progress .xtick text") == ["week9", "week10"]


def test_aliases_cover_a_team_that_has_left(weeks, tmp_path):
    key = hushroom_json("report", *weeks, "--out", tmp_path, "--aliases")["aliases"]
    assert set(key) == {"steady", "learner", "quitter"}
    pages = "".join(text for text in everything_in(tmp_path) if not text.startswith("assets/"))
    assert not any(name in pages for name in key) and key["quitter"] in pages


def test_weeks_that_do_not_compare_are_refused_or_warned_of(weeks, tmp_path):
    out = ("--out", tmp_path / "site")
    assert "given twice" in hushroom("report", weeks[0], weeks[0], *out, status=2).stderr
    copy = shutil.copy(weeks[0], tmp_path / "again.hushroom")
    with open_to_annotate(copy) as store:
        store.note(settings=store.meta("settings") | {"max_turns": 5000, "games": 7})
    warnings = hushroom("report", copy, weeks[0], *out).stderr
    assert "week10 has the same deals as again" in warnings
    assert "week10 has other settings than again: max_turns." in warnings
    with open_to_annotate(copy) as store, store.connection:
        store.connection.execute("DELETE FROM divisions")
        store.note(game="guess-my-hand")
    assert "a report for each game" in hushroom("report", copy, weeks[0], *out, status=2).stderr


@pytest.mark.parametrize(
    ("given", "order"),
    [("w10/r w1/r w2/r", "w1/r w2/r w10/r"), ("12-25 01-05", "12-25 01-05"), ("b a", "b a")],
)
def test_weeks_are_sorted_only_by_a_single_number(given, order):
    assert in_order_of_weeks([*map(Path, given.split())]) == [*map(Path, order.split())]
