"""A simulator's stored games hold its players' replies, so their form is part of the format.

The sample came from `hushroom compete players --game auction --seed 1 --games 2`, among these
files. Never change either.
"""

import gzip
from pathlib import Path

from tests.support import hushroom_json, write

FILES = {
    "auction.py": """
        import hushroom

        @hushroom.simulator("players/team*/player.py:Bidder", seats=2, changes="bid")
        def play(players, settings, seed):
            from house import run

            return run(players, seed)
        """,
    "house.py": """
        import enum, random
        from dataclasses import dataclass
        from typing import NamedTuple

        class Mood(enum.Enum):
            CALM, KEEN = 1, 2

        class Lot(NamedTuple):
            worth: int

        @dataclass
        class Bid:
            lot: Lot
            mood: Mood
            more: dict

        def run(classes, seed):
            rng, players, scores = random.Random(seed), [each() for each in classes], [0, 0]
            for seat in (0, 1, 0, 1):
                lots = [Lot(rng.randrange(100)) for _ in range(3)]
                try:
                    bid = players[seat].bid(lots)
                except Exception:
                    continue
                more = bid.more
                extras = [*more["set"], *more["tuple"], *more["bytes"], more["array"].sum()]
                scores[seat] += bid.lot.worth * bid.mood.value + sum(extras) + more[1, 2] % 7
                scores[seat] += len(lots) + players[seat].bids
            return scores
        """,
    "players/team1/player.py": """
        import numpy as np
        from house import Bid, Mood

        class Bidder:
            bids = 0

            def bid(self, lots):
                self.bids += 1
                lots.sort()
                more = {"set": {1, 2}, "tuple": (0.5, True), "bytes": b"ab", (1, 2): 10**30}
                return Bid(lots.pop(), Mood.KEEN, more | {"array": np.arange(4)})
        """,
    "players/team2/player.py": """
        class Bidder:
            def bid(self, lots):
                return 1 / 0
        """,
}


def test_its_games_are_played_again_to_the_same_scores(tmp_path):
    for name, text in FILES.items():
        write(tmp_path / name, text)
    packed = Path(__file__).with_name("simulator-format-1.sqlite.gz").read_bytes()
    (tmp_path / "old.hushroom").write_bytes(gzip.decompress(packed))
    here = {"cwd": tmp_path, "env": {"HUSHROOM_GAMES": "auction.py"}}
    assert hushroom_json("replay", "old.hushroom", 1, **here)["scores"] == [660, 0]
    audit = hushroom_json("audit", "old.hushroom", "--team", "team1", **here)
    assert (audit["rescored"], audit["mismatches"]) == (4, [])
    assert [team["verdict"] for team in audit["teams"]] == ["clean"]
