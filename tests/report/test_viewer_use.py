"""The viewer under a visitor's hands, and what it says when a game goes wrong."""

import re
from dataclasses import replace

import pytest

from hushroom.match.match import Match, play
from hushroom.match.seat import Answer, Failure
from hushroom.report.viewer import own_seat
from hushroom.results.reader import open_results
from hushroom_protocol import Move
from tests.report.big_room import write_big_room
from tests.report.browsing import attributes, choose_seat, settle, texts, visit, watch
from tests.report.classroom import QUITTER, RUDE, TIDY, find_game


class Stubborn:
    """It grabs its handle 1 every time, which is a fault after a collision."""

    next_id, clocked = 1, True

    def __init__(self, dies_on=None):
        self.dies_on = dies_on

    def tell(self, message):
        pass

    def ask(self, request, allowed_ms):
        self.turn = request["turn"]

    def answer(self):
        if self.turn == self.dies_on:
            return Answer(Failure("crash", "exited with status 3"), dead=True)
        return Answer(Move(0, 1, None))


@pytest.fixture(scope="module")
def long_room(tmp_path_factory):
    file = write_big_room(tmp_path_factory.mktemp("room") / "r.hushroom", players=30, turns=300)
    with open_results(file) as results:
        return file, results.stored_game(1)


def position(page):
    return int(page.input_value("#slider"))


def test_a_slow_click_and_the_focus_outlast_play_at_full_speed(page, long_room, tmp_path):
    watch(page, *long_room, tmp_path, "#turn=1")
    box = page.locator("#truth .wall .handle").nth(12).bounding_box()
    page.select_option("#speed", "10")
    page.click("#play")
    under = "([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent"
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.6]
    page.mouse.move(*middle)
    for _ in range(200):  # until a press lands on a player
        page.mouse.down()
        if pressed := page.evaluate(under, middle):
            break
        page.mouse.up()
        page.wait_for_timeout(90)
    page.wait_for_timeout(300)  # three steps
    page.mouse.up()
    settle(page)
    assert page.input_value("#view") == pressed

    page.evaluate("document.querySelector('#truth button[title*=\"seat 7 \"]').focus()")
    page.wait_for_function(f"document.getElementById('slider').value > {position(page) + 1}")
    assert texts(page, "button.player:focus") == ["7"]
    page.keyboard.press("Enter")
    settle(page)
    assert page.input_value("#view") == "7"


@pytest.mark.parametrize("clicked", ["#forward", "#back", "#truth .sheet", "#beside", "#theme"])
def test_keys_work_whatever_was_last_clicked(page, cards, clicked):
    page.set_viewport_size({"width": 390, "height": 900})  # the score table scrolls
    visit(page, next(cards.site.glob("games/*")), "#turn=2&seat=0&beside")
    page.click(clicked)
    looks = "[document.documentElement.dataset.theme, document.getElementById('beside').checked]"
    before, looked = position(page), page.evaluate(looks)
    page.keyboard.press("ArrowRight")
    assert position(page) == before + 1
    page.keyboard.press(" ")
    assert attributes(page, "#play", "aria-label") == ["Pause"]
    page.keyboard.press(" ")
    assert attributes(page, "#play", "aria-label") == ["Play"]
    assert page.evaluate(looks) == looked
    page.evaluate("localStorage.clear()")


def test_space_presses_a_button_that_was_reached_with_tab(page, cards):
    visit(page, next(cards.site.glob("games/*")))
    page.click("#back")
    for key in ("Tab", "Tab", " "):
        page.keyboard.press(key)
    assert (position(page), attributes(page, "#play", "aria-label")) == (1, ["Play"])


def test_faults_under_the_truth_use_its_numbers_and_the_fatal_one_leads(page, long_room, tmp_path):
    file, game = long_room
    with open_results(file) as results:
        match = Match(results.recording(game).setup, 1)
    seats = {seat: Stubborn(dies_on=4 if seat == 29 else None) for seat in range(30)}
    steps = list(play(match, seats))
    game = replace(game, record=match.record())
    assert own_seat(game, "crowd") == 29

    watch(page, file, game, tmp_path, "#turn=2&seat=0&beside")
    assert page.locator(".numbering:visible").count() == 2
    expected = []
    for seat in steps[1].faults:
        room, own = match.state.numberings[seat].handles, steps[1].moves[seat]
        expected.append([(str(room[0] + 1), "1"), (str(room[own - 1] + 1), str(own))])
    lines = texts(page, "#truth .faults .said")
    assert [re.findall(r"handle (\d+) \(its own (\d+)\)", line) for line in lines] == expected
    assert page.locator("#truth .faults .said:visible").count() == 5 < len(lines)
    page.click("#truth .faults summary")
    assert page.locator("#truth .faults .said:visible").count() == len(lines)

    page.keyboard.press("End")
    assert len(steps[-1].faults) > 5
    assert texts(page, "#truth .faults .said")[0].startswith("seat 29 (crowd), crash: exited")
    for seat in (0, 1, 2, 29):  # the last grabs never happened, in either picture
        choose_seat(page, seat)
        [own], [room] = (attributes(page, f"{p} .mine", "data-handle") for p in ("#seat", "#truth"))
        assert match.state.numberings[seat].handles[int(own) - 1] + 1 == int(room)
    assert texts(page, "#seat .headline") == ["You are out, so the game is abandoned."]


def test_a_crashed_chair_says_so_to_the_end(page, cards, tmp_path):
    watch(page, cards.file, find_game(cards.file, QUITTER, TIDY), tmp_path, "#turn=1&seat=0&beside")
    assert "out" not in texts(page, "#seat .headline")[0]
    page.keyboard.press("End")
    assert texts(page, "#seat .headline")[0].startswith("This seat is out.")
    assert texts(page, "#seat .faults .said")[0].startswith("crash: exited with status 3")
    assert texts(page, "#truth .faults .said")[0].startswith(f"North ({QUITTER}), crash on turn 2")


def test_each_step_has_its_label_and_both_pictures_end_on_one_trick(page, cards, tmp_path):
    watch(page, cards.file, find_game(cards.file, TIDY, RUDE), tmp_path, "#turn=2&seat=1&beside")
    labels = []
    for _ in range(5):
        page.keyboard.press("ArrowRight")
        labels += texts(page, "#position")
    parts = [f"{seat} exposes" for seat in ("North", "East", "South", "West")] + ["all guess"]
    assert labels == [f"Turn 3 of 12: {part}" for part in parts]
    page.keyboard.press("End")
    seat, truth = (attributes(page, f"{p} .trick .card", "data-card") for p in ("#seat", "#truth"))
    assert seat == truth and None not in seat


def test_a_teams_games_open_on_its_own_seat(page, cards):
    visit(page, cards.site / "replays.html")
    row = page.locator("tr", has_text=QUITTER)
    links = row.locator(".watch").evaluate_all("links => links.map(link => link.href)")
    assert len(links) == 3
    for link in links:
        page.goto("about:blank")
        page.goto(link)
        settle(page)
        assert f"({QUITTER}) saw it" in texts(page, "#seat h2")[0] and page.is_visible("#truth")
