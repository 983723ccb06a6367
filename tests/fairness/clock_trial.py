"""A bot that uses 20 ms of 50, on an overloaded machine: python -m tests.fairness.clock_trial

Its opponent spins three processes, and twice as many tables play as there are cores. The
exit status is 1 if the bot has a fault.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from hushroom.isolation.capacity import usable_cores
from hushroom.match.replay import Replay
from hushroom.results.reader import open_results
from tests.fairness.entrants import entrant, run_json

DECISIONS = 10_000
_DECISIONS_PER_GAME = 48
_SPIN_SECONDS = 600


class Charges(NamedTuple):
    times_ms: list[float]
    faults: list[str]
    opponents_faults: int


def play_overloaded(folder: Path, games_per_table: int, tables: int) -> Charges:
    bots = entrant(folder, "hogs.Steady", 0.02), entrant(folder, "hogs.Spinner", _SPIN_SECONDS)
    # The spinners are given all the time that they want, so that the load never lets up.
    flags = ("--move-time", 0.05, "--out-of-turn-time", 3600, "--games", games_per_table, "--quiet")
    files = [folder / f"{table}.hushroom" for table in range(tables)]
    with ThreadPoolExecutor(tables) as pool:
        [
            *pool.map(
                lambda out: run_json("play", "guess-my-hand", *bots, *flags, "--out", out), files
            )
        ]
    times: list[float] = []
    faults: list[str] = []
    opponents_faults = 0
    for file in files:
        with open_results(file) as results:
            for game in map(results.stored_game, results.game_ids()):
                own = game.lineup.seats_of("Steady")
                for step in Replay(results.recording(game)).steps():
                    times += [step.time_us(seat) / 1000 for seat in own if seat in step.moves]
                faults += [fault.message for fault in game.record.faults if fault.seat in own]
                opponents_faults += sum(fault.seat not in own for fault in game.record.faults)
    return Charges(times, faults, opponents_faults)


def main() -> int:
    tables, began = 2 * len(usable_cores()), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        games = -(-DECISIONS // (_DECISIONS_PER_GAME * tables))
        times, faults, opponents_faults = play_overloaded(Path(folder), games, tables)
    print(
        f"{len(times):,} decisions at {tables} tables in {time.monotonic() - began:.0f} s: "
        f"{len(faults)} faults, and {opponents_faults} for the spinners. Charged "
        f"{min(times):.1f} ms at least, {median(times):.1f} in the middle, "
        f"{max(times):.1f} at most.",
        *faults,
        sep="\n",
    )
    return bool(faults)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    sys.exit(main())
