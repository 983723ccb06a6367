"""The viewer and the chart that `new-game` writes, in a real browser."""

import pytest

from hushroom.commands.new_game import write_game
from tests.kit.games import install
from tests.live.watching import watching
from tests.report.browsing import choose_seat, numbers_of, visit
from tests.support import hushroom


@pytest.fixture
def installed(tmp_path):
    write_game(tmp_path / "hunt")
    install(tmp_path / "site", {"hunt": "hunt:TheGame"})
    return {"cwd": tmp_path, "env": {"PYTHONPATH": f"{tmp_path}/site:{tmp_path}/hunt/src"}}


def drawn(page, panel):
    widths = page.eval_on_selector_all(f"#{panel} circle", "all => all.map(c => c.getBBox().width)")
    return sum(width > 0 for width in widths)


@pytest.mark.slow
def test_its_report_has_a_chart_and_replays_with_circles(page, installed, tmp_path):
    hushroom("play", "hunt", "example", "random", "--in-process", "--out", "played", **installed)
    hushroom("report", "played", "--out", "report", **installed)
    visit(page, tmp_path / "report/index.html")
    assert {*numbers_of(page, "Does the seat matter?")} == {"example", "random"}
    visit(page, next((tmp_path / "report").glob("*/*1.html")), "#turn=3")
    assert drawn(page, "truth") == 1 + 3 * 2
    choose_seat(page, 1)
    assert drawn(page, "seat") >= 3


def test_a_person_plays_it_live(page, installed):
    with watching("hunt", "human", "example", "--turns", 1, **installed) as command:
        page.goto(command.address)
        page.fill("#answer input", "[0.25, 0.5]")
        page.keyboard.press("Enter")
        page.wait_for_selector("#truth circle[cx='25']")
        page.goto("about:blank")
