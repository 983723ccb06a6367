"""The main journeys again, in Debian's Firefox and WebKit, which Playwright cannot drive.

xvfb-run scripts/test tests/report/other_browsers.py --numprocesses 0
"""

import shutil
import time
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from hushroom.results.reader import open_results
from tests.live.watching import watching
from tests.report.classroom import RUDE
from tests.support import require, wait_until


def firefox():
    require("firefox-esr", "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    require("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(options, service)


class Window:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, address, width=1280):
        self.driver.get("about:blank")
        self.driver.set_window_size(width, 1000)
        self.driver.get(address)
        self.settle()

    def settle(self):
        wait_until(lambda: not self.all("[aria-busy=true], .drawing:empty"), 120)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return wait_until(lambda: self.all(selector), 120)[0]

    def texts(self, selector):
        read = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
        return self.run(read, selector)

    def press(self, *keys):
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()

    def is_asked(self, number):
        """Waits for that request, or for the end of the game."""

        def asked():
            return f'"id":{number},' in "".join(self.texts("#messages .message")[:1])

        wait_until(lambda: asked() or self.all("#result b"), 120)
        return not self.all("#result b")


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request):
    with request.param() as driver:
        yield Window(driver)


def test_a_report_draws_its_charts_from_disk_in_both_themes(window, cards, rooms):
    window.open((cards.site / "index.html").as_uri(), width=500)
    assert len(window.all(".drawing:has(.point)")) == 3
    assert any(RUDE.startswith(tick[:-1]) and "&" in tick for tick in window.texts(".ytick"))
    page = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
    assert window.run(page) == 0 and not window.all("main img")
    colours = """return [getComputedStyle(document.body).backgroundColor,
        document.querySelector('.xtitle').style.fill]"""
    assert window.run(colours) == ["rgb(245, 243, 238)", "rgb(88, 96, 112)"]
    window.one("#theme").click()
    assert window.run(colours) == ["rgb(17, 21, 28)", "rgb(163, 173, 189)"]
    window.one("#theme").click()
    window.open((rooms.site / "index.html").as_uri())
    assert window.all(".drawing .point") and window.all(".heat td")


def test_a_replay_obeys_its_keys_after_a_click(window, cards):
    window.open(next(cards.site.glob("games/*")).as_uri() + "#turn=2&seat=1&beside")
    window.one("#forward").click()
    window.one("#truth .sheet").click()
    window.press(Keys.RIGHT)
    assert window.texts("#position") == ["Turn 3 of 12: East exposes"]
    window.one("#back").click()
    window.press(" ")
    wait_until(lambda: int(window.one("#slider").get_property("value")) > 11)
    window.press(Keys.END)
    assert window.texts("#position") == ["Turn 12 of 12: all guess"]
    assert len(window.all("#truth .exposed")) == 52


def test_a_live_room_is_stepped_and_a_slow_click_lands(window):
    with watching("escape", "random", "polite", "--players", 12, "--move-time", 60) as command:
        window.open(command.address)
        window.press(Keys.RIGHT, Keys.RIGHT)
        wait_until(lambda: window.texts("#position") == ["Turn 2"])
        player = window.one("#truth button.player")
        seat = player.text
        Select(window.one("#speed")).select_by_value("10")
        ActionChains(window.driver).click_and_hold(player).perform()
        window.run("document.getElementById('play').dispatchEvent(new Event('click'))")
        time.sleep(0.5)
        ActionChains(window.driver).release().perform()
        wait_until(lambda: window.one("#view").get_property("value") == seat)
        wait_until(lambda: int(window.one("#slider").get_property("value")) > 4)


def test_a_person_plays_escape_by_keyboard(window):
    room = ["--players", 4, "--max-turns", 5, "--move-time", 60]
    with watching("escape", "human+random", *room) as command:
        window.open(command.address)
        grabs = []
        while window.is_asked(len(grabs) + 1):
            window.press(Keys.RIGHT)
            grabs.append(window.driver.switch_to.active_element.get_attribute("data-handle"))
            window.press(" " if len(grabs) % 2 else Keys.ENTER)
        assert window.texts("#seat .recall tbody tr:first-child td") == grabs


def test_a_person_plays_cards_by_mouse(window, tmp_path):
    flags = ["--move-time", 60, "--out", tmp_path / "kept.hushroom"]
    with watching("guess-my-hand", "human+example", "random", *flags) as command:
        window.open(command.address)
        moves = 0
        while window.is_asked(moves := moves + 1):
            if moves % 2:
                window.one(".picker .choice").click()
                continue
            while spare := len(window.all("[aria-pressed=true]")) - (13 - moves // 2):
                window.one(f"[aria-pressed={str(spare > 0).lower()}]").click()
            window.one(".send").click()
        shown = window.texts("#result b")
    with open_results(tmp_path / "kept.hushroom") as results:
        record = results.stored_game(1).record
    assert moves == 25 and not record.faults and shown == [*map(str, record.scores[:2])]
