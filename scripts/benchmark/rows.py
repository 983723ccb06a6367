"""The rows of the table. A trial measures Hushroom and then its baseline, and yields both."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil

from hushroom.running.one_game import one_game
from scripts.benchmark import running, unguarded
from scripts.benchmark.running import CORES, HERE, echoes, hushroom, on_cores
from scripts.benchmark.thinker import Thinker

CARDS = ("play", "guess-my-hand", "random", "random")
BIG_ROOM = 1000


class Row(NamedTuple):
    measure: str
    against: str
    target: float
    at_most: bool = False


class Measured(NamedTuple):
    row: Row
    ours: float
    baseline: float


def one_core() -> Iterator[Measured]:
    measure = "Decisions a second, Guess My Hand, one core"
    with on_cores(CORES[:1]):
        ours = hushroom(*CARDS, "--games", 400, "--workers", 1).rate
        yield Measured(
            Row(measure, "bare echo", 0.6), ours, echoes(4, 9600, "in-turn", [CORES[:1]])
        )
        printed = subprocess.check_output([sys.executable, "-P", HERE / "pelita_game.py"])
        yield Measured(Row(measure, "pelita", 10), ours, float(printed))


def two_cores() -> Iterator[Measured]:
    ours = hushroom(*CARDS, "--games", 1000, "--workers", 2).rate
    baseline = echoes(4, 12_000, "in-turn", [[core] for core in CORES])
    yield Measured(Row("The same, two workers", "two bare echoes", 0.6), ours, baseline)


def guards() -> Iterator[Measured]:
    with on_cores(CORES[:1]), mock.patch.dict(os.environ, PYTHONPATH=str(HERE.parent.parent)):
        rates = [unguarded.decisions_a_second(guarded=guarded) for guarded in (True, False)]
    yield Measured(Row("Decisions a second, sandbox and limits on", "both off", 0.9), *rates)


def thinking() -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as folder:
        ours = _compete(Path(folder), "--workers", 2)
    began = time.perf_counter()
    for deal in range(600):
        one_game([Thinker, Thinker], "bench", deal)
    baseline = 600 / (time.perf_counter() - began)
    yield Measured(Row("Games a second, bots that think 8 ms", "one process", 1), ours, baseline)


def cluster() -> Iterator[Measured]:
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        with running.dask_on_loopback(Path(first)) as address:
            ours = _compete(Path(first), "--scheduler", address, games=200)
        baseline = _compete(Path(second), "--workers", 2, games=200)
    yield Measured(Row("The same, two Dask workers", "two local workers", 0.85), ours, baseline)


def room_of_100() -> Iterator[Measured]:
    ours = hushroom("play", "escape", "random", "--players", 100, "--max-turns", 500).rate
    row = Row("Decisions a second, Escape, n = 100", "bare echo", 0.6)
    yield Measured(row, ours, echoes(100, 500, "at-once", [CORES]))


def room_of_1000() -> Iterator[Measured]:
    peaks: dict[int, float] = {}

    def watch(runner: psutil.Process) -> None:
        for process in running.referee_processes(runner):
            peaks[process.pid] = max(peaks.get(process.pid, 0), running.peak_megabytes(process))

    run = hushroom(
        "play", "escape", "random", "--players", BIG_ROOM, "--max-turns", 100, watch=watch
    )
    row = Row("Seconds to start and stop 1,000 seats", "bare interpreters", 1.2, at_most=True)
    starting = run.seconds - run.printed["play_seconds"]
    yield Measured(row, starting, running.start_bare_interpreters(BIG_ROOM))
    row = Row("Decisions a second, Escape, n = 1,000", "bare echo", 0.6)
    yield Measured(row, run.rate, echoes(BIG_ROOM, 100, "at-once", [CORES]))
    row = Row("MB of the referee's own memory, n = 1,000", "its budget", 1, at_most=True)
    yield Measured(row, sum(peaks.values()), 300)


def _compete(folder: Path, *flags: object, games: int = 100) -> float:
    """Games a second of the whole command, for three teams of the thinking bot."""
    (folder / "in").mkdir()
    for team in "abc":
        shutil.copy(HERE / "thinker.py", folder / "in" / f"{team}.py")
    where = (folder / "in", "--out", folder / "out.hushroom")
    run = hushroom("compete", *where, "--game", "guess-my-hand", "--games", games, *flags)
    return 6 * games / run.seconds


TRIALS: dict[str, Callable[[], Iterator[Measured]]] = {
    trial.__name__.replace("_", "-"): trial
    for trial in (one_core, two_cores, guards, thinking, cluster, room_of_100, room_of_1000)
}
