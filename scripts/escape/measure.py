"""Measure the champion in one process, for the tables in docs/champion-escape.md.

python -m scripts.escape.measure coordinated 3 10 30 --games 1000
python -m scripts.escape.measure independent 6 --games 1000 --max-turns 500
"""

import argparse
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from scipy.special import stdtrit

from hushroom.running.one_game import one_game
from hushroom_sdk import Bot

SEED = "final"  # nothing is tuned on this seed
USED_IN_TUNING = ("odd-home", "two-homes", "third-turn", "sticky", "random", "example")
HELD_OUT = ("fourth-turn", "stubborn", "polite")
ROOMMATES = (*USED_IN_TUNING, *HELD_OUT)


class Mean(NamedTuple):
    value: float
    margin: float
    """Half the width of a 95% interval."""

    def __str__(self) -> str:
        digits = 2 if self.margin < 0.3 else 1 if self.margin < 3 else 0
        return f"{self.value:.{digits}f} ± {self.margin:.{digits}f}"


def mean(samples: Sequence[float]) -> Mean:
    error = statistics.stdev(samples) / len(samples) ** 0.5
    return Mean(statistics.fmean(samples), float(stdtrit(len(samples) - 1, 0.975)) * error)


def turns(
    bots: Sequence[type[Bot] | str], games: int, seed: str = SEED, **settings: Any
) -> list[float]:
    """The score of each game. Two or more bots take alternate seats."""
    scores = []
    for deal in range(1, games + 1):
        played = one_game("escape", bots, seed, deal, **settings)
        if played.faults or played.scores[0] is None:
            raise RuntimeError(f"Deal {deal} of seed {seed} had faults: {played.faults}")
        scores.append(played.scores[0])
    return scores


def time_to_escape(names: Sequence[str], games: int, **settings: Any) -> Mean:
    return mean(turns(names, games, **settings))


def compare_as_roommates(games: int, **settings: Any) -> None:
    means: dict[frozenset[str], Mean] = {}

    def together(*pair: str) -> Mean:
        if frozenset(pair) not in means:
            means[frozenset(pair)] = time_to_escape(pair, games, mode="independent", **settings)
        return means[frozenset(pair)]

    print("| Room-mate | With the champion | With the best other bot | With its own kind |")
    print("|---|---|---|---|")
    for mate in ROOMMATES:
        best, name = min((together(other, mate), other) for other in ROOMMATES if other != mate)
        ours, own = together("champion", mate), together(mate, mate)
        print(f"| `{mate}` | {ours} | {best} (`{name}`) | {own} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the Escape champion in one process.")
    parser.add_argument("mode", choices=["coordinated", "independent"])
    parser.add_argument("rooms", type=int, nargs="+", metavar="PLAYERS")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--max-turns", type=int, default=10_000)
    parser.add_argument("--seed", default=SEED)
    arguments = parser.parse_args()
    if arguments.games < 2:
        parser.error("an interval needs at least 2 games")
    for players in arguments.rooms:
        settings = {"players": players, "max_turns": arguments.max_turns, "seed": arguments.seed}
        if arguments.mode == "coordinated":
            result = time_to_escape(["champion"], arguments.games, **settings)
            print(f"{players} players: {result} turns", flush=True)
        else:
            print(f"{players} players")
            compare_as_roommates(arguments.games, **settings)


if __name__ == "__main__":
    main()
