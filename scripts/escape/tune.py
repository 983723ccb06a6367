"""Search for a better plan for a big room, starting from the one that the champion uses.

    python -m scripts.escape.tune 101
    python -m scripts.escape.tune 101 --constants

Each trial has all the plan's numbers jittered at once. A number whose jitter goes with shorter
games moves that way, so one batch tells something about all of them. The result is for PLANS in
champion/timetable.py. The optimum is flat: expect other numbers and much the same mean.

The games are played by play_relay.cpp, so it needs a C++17 compiler as `c++`.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushroom_bots.escape.champion.relay import CHANCE_TO_GO_OUT
from hushroom_bots.escape.champion.relay_memory import RETURNING_AFTER_FIRST_CLASH
from hushroom_bots.escape.champion.timetable import (
    SETTLING_ROUNDS,
    Plan,
    Stage,
    plan_for,
    timetable,
)
from scripts.escape.compiler import build
from scripts.escape.measure import mean

JITTER = 0.5
FIRST_STEP = 0.3
TRIALS_A_BATCH = 200
SEATS_A_BATCH = 400_000  # so a search takes about as long in every size of room
SWEEPS: dict[str, tuple[float, ...]] = {
    "chance_to_go_out": (0.4, 0.5, 0.6, 0.7, 0.8),
    "returning_after_first_clash": (0, 0.6, 1.2),
    "settling_rounds": (5, 7, 9),
}


class Trial(NamedTuple):
    plan: Plan
    chance_to_go_out: float = CHANCE_TO_GO_OUT
    returning_after_first_clash: float = RETURNING_AFTER_FIRST_CLASH
    settling_rounds: int = SETTLING_ROUNDS


class Simulator:
    """A running play_relay. Its random numbers carry on from one trial to the next."""

    def __init__(self, process: "subprocess.Popen[str]", players: int) -> None:
        self.process, self.players = process, players

    def turns(self, trial: Trial, games: int) -> list[int]:
        assert self.process.stdin and self.process.stdout
        longest = 50 * self.players.bit_length()  # about three times the mean
        slots = islice(timetable(trial.plan, trial.settling_rounds), longest)
        kinds = "".join([str(slot.kind.value) for slot in slots])
        chances = trial.chance_to_go_out, trial.returning_after_first_clash
        print(games, *chances, kinds, file=self.process.stdin, flush=True)
        return list(map(int, self.process.stdout.readline().split()))


@contextmanager
def simulator(program: Path, players: int) -> Iterator[Simulator]:
    pipe = subprocess.PIPE
    with subprocess.Popen([program, str(players)], stdin=pipe, stdout=pipe, text=True) as process:
        yield Simulator(process, players)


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


def search(room: Simulator, batches: int, games: int) -> Plan:
    rng = np.random.default_rng(room.players)
    numbers = np.array(plan_for(room.players), dtype=float)
    trials = min(games, TRIALS_A_BATCH)
    for batch in range(batches):
        jitters = rng.normal(size=(trials, *numbers.shape))
        plans = [rounded(numbers + JITTER * jitter) for jitter in jitters]
        scores = np.array([np.mean(room.turns(Trial(plan), games // trials)) for plan in plans])
        print(f"batch {batch + 1}: {mean(scores.tolist())}", flush=True)
        # In standard errors, so that a number with no clear effect moves about one step.
        lateness = (scores - scores.mean()) / (scores.std() + 1e-9)
        slope = np.tensordot(lateness, jitters, 1) / trials**0.5
        step = FIRST_STEP * (1 - batch / batches)
        numbers = (numbers - step * slope.clip(-2, 2)).clip(-JITTER)  # at 0, jitter still adds
    return rounded(numbers)


def report_search(room: Simulator, batches: int, games: int) -> None:
    found = search(room, batches, games)
    for name, plan in (("in use", plan_for(room.players)), ("found", found)):
        print(f"{name}: {mean(room.turns(Trial(plan), 3 * games))}", flush=True)
    for stage in found:
        print(f"Stage{tuple(stage)},")


def report_constants(room: Simulator, games: int) -> None:
    usual = Trial(plan_for(room.players))._asdict()
    for name, values in SWEEPS.items():
        for value in values:
            varied = Trial._make((usual | {name: value}).values())
            turns = room.turns(varied, 2 * games)
            in_use = " (in use)" if value == usual[name] else ""
            print(f"{name.upper()} = {value}: {mean(turns)}{in_use}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune the Escape champion's plan for a big room.")
    parser.add_argument("players", type=int)
    parser.add_argument("--batches", type=int, default=40)
    parser.add_argument("--games", type=int, help="in each batch: by default 400,000 / players")
    parser.add_argument(
        "--constants", action="store_true", help="keep the plan, and vary the other constants"
    )
    arguments = parser.parse_args()
    if arguments.players < 10 or (arguments.games is not None and arguments.games < 2):
        parser.error("give at least 10 players and 2 games")
    games = arguments.games or max(2, SEATS_A_BATCH // arguments.players)
    with (
        tempfile.TemporaryDirectory() as scratch,
        simulator(build("play_relay", Path(scratch)), arguments.players) as room,
    ):
        if arguments.constants:
            report_constants(room, games)
        else:
            report_search(room, arguments.batches, games)


if __name__ == "__main__":
    main()
