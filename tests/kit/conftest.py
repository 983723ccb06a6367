import os

import pytest

from hushroom.games import registry
from tests.kit.games import GAMES, install
from tests.support import ROOT


@pytest.fixture
def on_the_path(monkeypatch):
    """Makes a folder's games installed, here and in the commands that a test runs."""

    def add(*folders):
        for folder in folders:
            monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
        forget()

    def forget():
        registry._entry_points.cache_clear()
        registry.find_game.cache_clear()

    yield add
    forget()


@pytest.fixture
def dice(tmp_path, on_the_path):
    install(tmp_path / "site", GAMES)
    on_the_path(tmp_path / "site", ROOT)
