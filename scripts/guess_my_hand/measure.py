"""Measure the champion in one process, as it is or with other constants.

python -m scripts.guess_my_hand.measure strangers --games 1000
python -m scripts.guess_my_hand.measure strangers --set partner.ENOUGH=3000 --set 3.thrift=0.8
"""

import argparse
import ast
import importlib
import random
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hushroom.running.one_game import Tamper, one_game
from hushroom_bots.guess_my_hand.champion import Champion
from hushroom_bots.guess_my_hand.champion.recipes import RECIPES
from hushroom_bots.guess_my_hand.random import RandomPlayer
from hushroom_protocol import Message
from hushroom_sdk import CardTurn

SCENES = {
    "strangers": "against random opponents",
    "mirror": "against champions",
    "slip": "against random opponents, with one of North's first four exposures made at random",
    "stranger-partner": "against random opponents, when South exposes at random",
}
OPEN_TURNS = 6
"""After this many turns nearly every guess is perfect."""


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of the 95% interval."""

    def __str__(self) -> str:
        return f"{self.mean:.2f} ± {self.margin:.2f}"


def estimate(values: Sequence[float]) -> Estimate:
    return Estimate(float(np.mean(values)), 1.96 * np.std(values, ddof=1) / len(values) ** 0.5)


def tampering(scene: str, deal: int) -> Tamper | None:
    """The driver asks once for a seat's exposure and once for its guess. Spoil only the first."""
    if scene == "slip":
        due = {(random.Random(deal).randint(1, 4), 0)}
    elif scene == "stranger-partner":
        due = {(turn, 2) for turn in range(1, 13)}
    else:
        return None

    def tamper(turn: int, seat: int) -> bool:
        spoil = (turn, seat) in due
        due.discard((turn, seat))
        return spoil

    return tamper


def measure(scene: str, games: int, seed: str) -> None:
    seconds: list[float] = []
    counts: dict[str, list[list[int]]] = {seat: [] for seat in "NESW"}

    class Watched(Champion):
        def act(self, request: Message) -> str | list[str] | None:
            start = time.process_time()
            move = super().act(request)
            seconds.append(time.process_time() - start)
            return move

        def guess(self, turn: CardTurn) -> list[str]:
            if turn.number == OPEN_TURNS + 1:
                counts[self.seat].append([guess.correct or 0 for guess in turn.guesses])
            return super().guess(turn)

    bots = [Watched, Watched if scene == "mirror" else RandomPlayer]
    played = [
        one_game("guess-my-hand", bots, seed, deal, tampering(scene, deal))
        for deal in range(1, games + 1)
    ]
    scores = [game.scores[0] or 0 for game in played]
    print(f"North and South, {SCENES[scene]}: {estimate(scores)} in {games} games")
    for seat in "NS":
        means = np.mean(counts[seat], axis=0)
        print(f"  right cards for {seat} by turn:", *(f"{mean:.2f}" for mean in means))
    seats = sum(map(len, counts.values()))
    print(f"  processor seconds: {sum(seconds) / seats:.3f} a seat, {max(seconds):.3f} worst move")
    print(f"  faults: {sum(len(game.faults) for game in played)}")


def override(assignment: str) -> None:
    """Set MODULE.CONSTANT, or one turn's TURN.FIELD of the recipes."""
    try:
        name, text = assignment.split("=", 1)
        (owner, constant), value = name.split("."), ast.literal_eval(text)
        if owner.isdigit():
            RECIPES[int(owner) - 1] = RECIPES[int(owner) - 1]._replace(**{constant: value})
            return
        module = importlib.import_module(f"hushroom_bots.guess_my_hand.champion.{owner}")
        getattr(module, constant)
        setattr(module, constant, value)
    except (ValueError, TypeError, ImportError, AttributeError, SyntaxError, IndexError) as error:
        raise SystemExit(
            f"Cannot set {assignment}: {error}. Try partner.ENOUGH=3000, or 3.thrift=0.8."
        ) from None


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the Guess My Hand champion.")
    parser.add_argument("scene", choices=SCENES)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", default="tuning")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    arguments = parser.parse_args()
    if arguments.games < 2:
        parser.error("an interval needs --games 2 or more")
    for assignment in arguments.set:
        override(assignment)
    measure(arguments.scene, arguments.games, arguments.seed)


if __name__ == "__main__":
    main()
