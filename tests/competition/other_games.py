"""Games from outside the core, installed for this process and for its workers."""

import os

import pytest

from hushroom.games import registry
from tests.support import ROOT, SAMPLES, write

TRAWL = ROOT / "examples/trawl"
_ENTRIES = """
    [hushroom.games]
    nearest = toy_game:Nearest
    darts = solo_game:Darts
    party = solo_game:Party
    trawl = trawl:Trawl
"""
_BOT = """
    from hushroom_sdk import Bot

    class Mine(Bot):
        game = {game!r}

        def act(self, request):
            return {move}

    Mine.run()
"""


@pytest.fixture
def other_games(tmp_path, monkeypatch):
    site = tmp_path / "site"
    write(site / "others-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: others\nVersion: 1\n")
    write(site / "others-1.dist-info/entry_points.txt", _ENTRIES)
    for folder in (folders := [site, SAMPLES, TRAWL]):
        monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
    monkeypatch.chdir(tmp_path)
    registry._entry_points.cache_clear()
    yield
    registry._entry_points.cache_clear()
    registry.find_game.cache_clear()


def write_bots(folder, game, **moves):
    for team, move in moves.items():
        write(folder / f"{team}.py", _BOT.format(game=game, move=move))
    return folder
