"""A small simulator of our own, written as a course's staff would, and its planted teams."""

import subprocess
import sys
import textwrap

from tests.support import write

FILES = {
    "market/__init__.py": "",
    "market/goods.py": """
        import enum, uuid
        from dataclasses import dataclass, field
        from typing import NamedTuple

        class Colour(enum.Enum):
            RED, BLUE = 1, 2

        @dataclass(frozen=True, slots=True)
        class Price:
            coins: int

        class Spot(NamedTuple):
            x: float
            y: float

        class Lot:
            def __init__(self, worth):
                self.worth = worth

            def value(self):
                return self.worth

        class Basket(list):
            owner = None

        @dataclass
        class Stall:
            lots: list = field(default_factory=list)
        """,
    "players/player.py": """
        class Player:
            def __init__(self, id):
                self.id = id

            @property
            def name(self):
                return f"trader {self.id}"

            def greet(self):
                return f"I am {self.name}"
        """,
    "players/team1/player.py": """
        from players.player import Player
        from .habits import best

        class Team1(Player):
            def pick(self, lots):
                return best(lots)
        """,
    "players/team1/habits.py": "def best(lots): return max(lots, key=lambda lot: lot.worth)",
    "players/team2/__init__.py": "",
    "players/team2/player.py": """
        from players.player import Player

        class Team2(Player):
            def pick(self, lots):
                return min(lots, key=lambda lot: lot.worth)
        """,
    "market/engine.py": """
        import random
        from market.goods import Lot
        from players.team1.player import Team1
        from players.team2.player import Team2

        def run(classes=(Team1, Team2), rounds=4, seed=1):
            random.seed(seed)
            players = [cls(index) for index, cls in enumerate(classes)]
            scores = [0] * len(players)
            for _ in range(rounds):
                for player in players:
                    lots = [Lot(random.randrange(100)) for _ in range(3)]
                    try:
                        chosen = player.pick(lots)
                    except Exception:
                        continue
                    scores[player.id] += lots[lots.index(chosen)].value()
            return scores
        """,
}


def team(body):
    head = "import os, random, sys\nfrom players.player import Player\n\nclass Planted(Player):\n"
    return head + textwrap.indent(textwrap.dedent(body), "    ")


def make(folder, **teams):
    for name, text in FILES.items():
        write(folder / name, text)
    for name, body in teams.items():
        write(folder / "players" / name / "player.py", team(body))
    return folder


def host(folder, script, status=0):
    """Run a script as the simulator's own main program."""
    file = write(folder / "main.py", "import hushroom\n" + textwrap.dedent(script))
    done = subprocess.run(
        [sys.executable, file], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done
