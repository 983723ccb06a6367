"""Search for a better plan for a big room, starting from the one that the champion uses.

    python -m scripts.escape.tune 101 --batches 120 --games 1000

Every game is played with all the plan's numbers jittered at once. A number whose jitter goes with
shorter games moves that way, so one batch tells something about all of them. The result is for
PLANS in champion/timetable.py. The optimum is flat: expect other numbers and much the same mean.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from hushroom_bots.escape.champion.relay import Relay
from hushroom_bots.escape.champion.timetable import Plan, Stage, plan_for
from hushroom_sdk import EscapeBot, EscapeTurn
from scripts.escape.measure import mean, turns
from scripts.inprocess import play

JITTER = 0.5
FIRST_STEP = 0.25


def follower_of(plan: Plan) -> type[EscapeBot]:
    class Follower(EscapeBot):
        def start(self) -> None:
            self.relay = Relay(self.players, self.rng, plan)

        def grab(self, turn: EscapeTurn) -> int:
            return self.relay.grab(turn)

    return Follower


def rounded(numbers: NDArray[np.float64]) -> Plan:
    """The nearest plan that can be played."""
    stages = [Stage(*row) for row in np.rint(numbers).clip(0).astype(int).tolist()]
    stages[-1] = stages[-1]._replace(scouts=max(3, stages[-1].scouts))  # or lost holes stay lost
    return tuple(
        stage._replace(
            checks=min(1, stage.checks),
            spread_claims=max(stage.spread_claims, 0 if stage.late_claims else 1),
        )
        for stage in stages
    )


def search(players: int, batches: int, games: int) -> Plan:
    rng = np.random.default_rng(players)
    numbers = np.array(plan_for(players), dtype=float)
    for batch in range(batches):
        jitters = rng.normal(size=(games, *numbers.shape))
        bots = [follower_of(rounded(numbers + JITTER * jitter)) for jitter in jitters]
        played = [
            play([bot], f"tuning-{batch}", deal, players=players, max_turns=600)
            for deal, bot in enumerate(bots, 1)
        ]
        scores = np.array([game.scores[0] for game in played], dtype=float)
        print(f"batch {batch + 1}: {mean(scores.tolist())}", flush=True)
        # In standard errors, so that a number with no clear effect moves about one step.
        lateness = (scores - scores.mean()) / (scores.std() + 1e-9)
        slope = np.tensordot(lateness, jitters, 1) / games**0.5
        numbers = (numbers - FIRST_STEP * (1 - batch / batches) * slope.clip(-2, 2)).clip(0)
    return rounded(numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the Escape champion's plan for a big room.")
    parser.add_argument("players", type=int)
    parser.add_argument("--batches", type=int, default=120)
    parser.add_argument("--games", type=int, default=1000, help="in each batch")
    arguments = parser.parse_args()
    if arguments.games < 2 or arguments.players < 10:
        parser.error("give at least 10 players and 2 games")
    found = search(arguments.players, arguments.batches, arguments.games)
    for name, plan in (("in use", plan_for(arguments.players)), ("found", found)):
        scores = turns([follower_of(plan)], arguments.games, "check", players=arguments.players)
        print(f"{name}: {mean(scores)}")
    for stage in found:
        print(f"Stage{tuple(stage)},")


if __name__ == "__main__":
    main()
