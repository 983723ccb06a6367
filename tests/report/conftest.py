import shutil
from typing import NamedTuple

import pytest

from hushroom.report.folder import Folder
from tests.report.classroom import compete, site_of
from tests.support import require

_LOCAL = "file:", "data:", "http://127.0.0.1:"


class Reported(NamedTuple):
    file: object
    site: object


def reported(folder, game, settings):
    file = compete(folder, game, settings)
    Folder(folder / "site").write(site_of(file).files)
    return Reported(file, folder / "site")


@pytest.fixture(scope="session")
def cards(tmp_path_factory):
    return reported(tmp_path_factory.mktemp("cards"), "guess-my-hand", "games = 2")


@pytest.fixture(scope="session")
def rooms(tmp_path_factory):
    settings = "games = 1\nrooms = [2, 4]\npair_seats = [2]\nmax_turns = 4"
    return reported(tmp_path_factory.mktemp("rooms"), "escape", settings)


@pytest.fixture(scope="package")
def browser():
    require("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--no-sandbox", "--disable-gpu"]
        )


@pytest.fixture(scope="package")
def watched_tab(browser):
    """One for all tests, since a new one costs more than most of them do."""
    tab, trouble = browser.new_page(has_touch=True), []
    tab.set_default_timeout(120_000)  # a busy machine is no failure
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("pageerror", lambda error: trouble.append(error.stack))
    tab.on("requestfailed", lambda request: trouble.append(request.url))
    tab.on("request", lambda r: r.url.startswith(_LOCAL) or trouble.append(r.url))
    return tab, trouble


@pytest.fixture
def page(watched_tab):
    """It fails its test on any console message, error, or request that leaves the machine."""
    tab, trouble = watched_tab
    trouble.clear()
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(color_scheme="light")
    yield tab
    assert trouble == []
