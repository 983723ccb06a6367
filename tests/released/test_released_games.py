"""A fixed seed gives the games that the first release played. Never change these digests."""

import hashlib
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import hushroom, write

DIGESTS = json.loads(Path(__file__).with_name("games.json").read_text())
FAULTY = """
    import os
    from hushroom_sdk import EscapeBot, GuessMyHandBot, run

    def slip(bot, legal):
        draw = bot.rng.random()
        if draw < 0.01:
            os._exit(3)
        return None if draw < 0.1 else "nonsense" if draw < 0.2 else legal

    class Room(EscapeBot):
        def grab(self, turn):
            return slip(self, self.rng.choice(turn.legal))

    class Cards(GuessMyHandBot):
        def expose(self, turn):
            return slip(self, turn.hand[0])
        def guess(self, turn):
            return slip(self, turn.unseen[: turn.guess_size])

    run(Room, Cards)
"""


def digest_of(file):
    """Of every move, fault, loss and score."""
    with closing(sqlite3.connect(file)) as stored:
        games = stored.execute("SELECT game, seats, steps FROM moves ORDER BY 1").fetchall()
        faults = stored.execute("SELECT * FROM faults ORDER BY 1, 2, 3").fetchall()
    games = [(game, json.loads(seats), zlib.decompress(steps)) for game, seats, steps in games]
    return hashlib.sha256(repr((games, faults)).encode()).hexdigest()[:16]


@pytest.mark.parametrize("command", DIGESTS)
def test_it_plays_the_same_games(command, tmp_path):
    write(tmp_path / "faulty.py", FAULTY)
    hushroom(*command.split(), "--seed", 1, "--move-time", 30, "--out", "r", cwd=tmp_path)
    assert digest_of(tmp_path / "r") == DIGESTS[command]
