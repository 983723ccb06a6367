"""Live games in a real browser."""

from itertools import cycle

import pytest

from hushroom.results.reader import open_results
from tests.live.watching import watching
from tests.report.browsing import attributes, settle, texts
from tests.report.classroom import MARKUP, install_toy_game
from tests.support import write

TALKER = f"""
    from hushroom_sdk import EscapeBot

    class Talker(EscapeBot):
        def grab(self, turn):
            print({MARKUP!r}, turn.number)
            return 1

    Talker.run()
"""


def by_mouse(page, choice):
    choice.click()


def by_touch(page, choice):
    choice.tap()


def by_keyboard(page, choice):
    find = "it => [...document.querySelectorAll('.choice:enabled')].map(each => each === it)"
    marks = choice.evaluate(find)
    before, after = marks.index(True), marks[::-1].index(True)
    keys = min(["Home"] + ["ArrowRight"] * before, ["End"] + ["ArrowLeft"] * after, key=len)
    for key in [*keys, " " if before % 2 else "Enter"]:
        page.keyboard.press(key)


@pytest.fixture
def hands(browser):
    return cycle([by_mouse, by_keyboard, *[by_touch] * can_touch(browser)])


def can_touch(browser):
    return browser.browser_type.name == "chromium"


def next_request(page, number):
    """False once the game is over."""
    asked = (
        f"document.querySelector('#messages .message')?.textContent.includes('\"id\":{number},')"
    )
    page.wait_for_function(f"document.querySelector('#result b') || {asked}")
    return page.locator("#result b").count() == 0


@pytest.mark.slow
def test_a_person_plays_a_whole_game_of_cards(page, hands, tmp_path):
    arguments = ["guess-my-hand", "random", "human+random", "--move-time", 60]
    moves = []
    with watching(*arguments, "--out", tmp_path / "kept.hushroom") as command:
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(command.address)
        while next_request(page, len(moves) + 1):
            press, turn = next(hands), len(moves) // 2 + 1
            assert not page.is_visible("#truth")
            if len(moves) % 2 == 0:
                offered = attributes(page, ".picker .card", "data-card")
                assert offered == attributes(
                    page, "#seat .east .hand .card:not(.exposed)", "data-card"
                )
                moves.append(offered[-1])
                press(page, page.locator(".picker .choice").last)
                continue
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            while spare := page.locator("[aria-pressed=true]").count() - (13 - turn):
                assert page.is_disabled(".send")
                press(page, page.locator(f"[aria-pressed={str(spare > 0).lower()}]").first)
            moves.append(attributes(page, "[aria-pressed=true] .card", "data-card"))
            press(page, page.locator(".send"))
        settle(page)
        assert page.is_visible("#truth") and texts(page, "#position") == [
            "Turn 12 of 12: all guess"
        ]
        scores = texts(page, "#result b")
        page.goto("about:blank")
    with open_results(tmp_path / "kept.hushroom") as results:
        game = results.stored_game(1)
        sent = results.recording(game).transcript(1)
    assert [each.move for each in sent[1:-1]] == moves and len(moves) == 24
    assert scores == [str(score) for score in game.record.scores[:2]] and not game.record.faults


def test_two_teams_are_chosen_and_stepped_and_then_a_person_joins(page, hands, tmp_path):
    for name in ("ada", "bo"):
        write(tmp_path / f"class/{name}.py", TALKER)
    with watching("escape", tmp_path / "class", "--move-time", 60, "--seed", "s") as command:
        page.goto(command.address)
        page.locator(".sides select").first.select_option("polite")
        page.click(".go")
        page.locator("#problem", has_text="--players").wait_for()
        page.fill("[name=players]", "5")
        page.keyboard.press("Enter")
        page.wait_for_selector("#truth .wall")
        assert texts(page, "#deal") == ["Deal 1: polite, bo."] and page.is_hidden("#problem")
        for key in ("ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
            settle(page)
        assert texts(page, "#position") == ["Turn 3"]
        assert texts(page, "#output .said") == [f"{MARKUP} {turn}" for turn in (1, 1, 2, 2, 3, 3)]
        assert "(bo), illegal: grabbed handle" in texts(page, "#truth .faults")[0]
        page.select_option("#speed", "10")
        page.click("#play")
        page.wait_for_function("document.getElementById('slider').value > 4")

        page.click("#setup summary >> nth=0")
        page.locator(".sides li").last.get_by_role("button", name="Remove").click()
        page.locator(".sides input").check()
        page.fill("[name=players]", "4")
        page.fill("[name=max_turns]", "8")
        page.click(".go")
        page.locator("#deal", has_text="Deal 2: human+polite.").wait_for()
        page.wait_for_selector("#seat .choice")
        grabs, barred = [], 0
        while next_request(page, len(grabs) + 1):
            forbidden = attributes(page, "#seat .wall .crowd", "data-handle")
            offered = attributes(page, "#seat .choice", "data-handle")
            assert sorted(offered + forbidden) == [*"1234"] and page.is_hidden("#output")
            barred += len(forbidden)
            grabs.append(offered[len(grabs) % 3])
            next(hands)(page, page.locator(f"#seat [data-handle='{grabs[-1]}']"))
        settle(page)
        assert barred and texts(page, "#seat .recall tbody tr:first-child td") == grabs
        command.stop()
        page.locator("#problem", has_text="The command has ended").wait_for()


def test_a_game_with_no_viewer_takes_typed_moves_from_each_link(page, tmp_path):
    environment = install_toy_game(tmp_path)
    with watching("nearest", "human", "human", env=environment) as command:
        for link, move in zip(reversed(command.links), "37", strict=True):
            page.goto(link)
            page.fill("#answer input", "eleven")
            page.keyboard.press("Enter")
            page.locator("#problem", has_text="must pick a number from 1 to 10").wait_for()
            assert page.is_visible("#setup") == (link == command.address)
            page.fill("#answer input", move)
            page.keyboard.press("Enter")
            page.get_by_text(f"It replied {move}").wait_for()
        page.wait_for_selector(".narration")
        assert texts(page, ".narration li") == ["turn 1: seat 0 plays 7", "turn 1: seat 1 plays 3"]
        page.goto("about:blank")
