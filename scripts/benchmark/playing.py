"""How quickly games are played once their seats have started."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import psutil

from hushroom import play
from hushroom.running.one_game import one_game
from scripts.benchmark import running, unguarded
from scripts.benchmark.release import ROOT
from scripts.benchmark.running import CORES, HERE, echoes, hushroom, on_cores
from scripts.benchmark.thinker import Thinker
from scripts.benchmark.trial import Bench, Measured

_CARDS = ("play", "guess-my-hand", "random", "random")
_BIG_ROOM = 1000
_COURSE_PAIRS = ((1, 2), (3, 4), (5, 6), (7, 8), (9, 10))


def one_core(_: Bench) -> Iterator[Measured]:
    measure = "Decisions a second, Guess My Hand, one core"
    with on_cores(CORES[:1]):
        ours = hushroom(*_CARDS, "--games", 200, "--workers", 1).rate
        yield Measured(measure, ours, "bare echo", echoes(4, 4800, "in-turn", [CORES[:1]]))
        printed = subprocess.check_output([sys.executable, "-P", HERE / "pelita_game.py"])
        yield Measured(measure, ours, "pelita", float(printed))


def two_cores(_: Bench) -> Iterator[Measured]:
    ours = hushroom(*_CARDS, "--games", 400, "--workers", 2).rate
    baseline = echoes(4, 4800, "in-turn", [[core] for core in CORES])
    yield Measured("Decisions a second, two workers", ours, "two bare echoes", baseline)


def guards(_: Bench) -> Iterator[Measured]:
    with on_cores(CORES[:1]), mock.patch.dict(os.environ, PYTHONPATH=str(ROOT)):
        on, off = (unguarded.decisions_a_second(guarded=guarded) for guarded in (True, False))
    yield Measured("Decisions a second, sandbox and limits on", on, "both off", off)


def in_process(_: Bench) -> Iterator[Measured]:
    def games_a_second(games: int, **flags: object) -> float:
        began = time.perf_counter()
        play("guess-my-hand", ["example", "random"], games=games, seed="bench", **flags)
        return games / (time.perf_counter() - began)

    games_a_second(2, in_process=True)  # to load the libraries
    ours = games_a_second(200, in_process=True)
    baseline = games_a_second(200, sandbox="required", workers=1)
    yield Measured("Games a second, `play` in one process", ours, "in sandboxes", baseline)


def thinking(bench: Bench) -> Iterator[Measured]:
    (teams := bench.folder / "in").mkdir()
    for team in "abc":
        shutil.copy(HERE / "thinker.py", teams / f"{team}.py")

    def compete(out: Path, *flags: object) -> float:
        run = hushroom("compete", teams, "--game", "guess-my-hand", "--out", out, *flags)
        return 600 / run.seconds

    ours = compete(bench.folder / "near", "--workers", 2)
    began = time.perf_counter()
    for deal in range(100):
        one_game("guess-my-hand", [Thinker, Thinker], "bench", deal)
    baseline = 100 / (time.perf_counter() - began)
    yield Measured("Games a second, bots that think 8 ms", ours, "one process", baseline)
    with running.dask_on_loopback(bench.folder) as address:
        far = compete(bench.folder / "far", "--scheduler", address)
    yield Measured("The same, two Dask workers", far, "two local workers", ours)


def course(bench: Bench) -> Iterator[Measured]:
    if bench.course is None:
        print("  It needs --course, so it is left out.", file=sys.stderr)
        return
    simulator = shutil.copytree(bench.course, bench.folder / "course")  # teams write logs
    ours = baseline = 0.0
    with on_cores(CORES[:1]):
        for pair in _COURSE_PAIRS:
            teams = [simulator / f"teams/strategies_{number}.py" for number in pair]
            flags = ("--games", 100, "--quiet")
            ours += hushroom("play", "guess-my-hand", *teams, *flags, may_fault=True).seconds
            command = [sys.executable, "Guess-my-Hand.py", "--nSims=100"]
            for side, number in zip(("ns", "ew"), pair, strict=True):
                command += [f"--{side}Strategy={number}", f"--{side}Guesses={number}"]
            baseline += running.seconds_of(command, cwd=simulator)
    measure = "Seconds for 500 games of real 2024 card teams, one core"
    yield Measured(measure, ours, "the course's simulator", baseline)


def room_of_100(_: Bench) -> Iterator[Measured]:
    ours = hushroom("play", "escape", "random", "--players", 100, "--max-turns", 300).rate
    baseline = echoes(100, 300, "at-once", [CORES])
    yield Measured("Decisions a second, Escape, n = 100", ours, "bare echo", baseline)


def room_of_1000(_: Bench) -> Iterator[Measured]:
    peaks: dict[int, float] = {}

    def watch(runner: psutil.Process) -> None:
        for process in running.referee_processes(runner):
            peaks[process.pid] = max(peaks.get(process.pid, 0), running.peak_megabytes(process))

    run = hushroom(
        "play", "escape", "random", "--players", _BIG_ROOM, "--max-turns", 60, watch=watch
    )
    starting = run.seconds - run.printed["play_seconds"]
    bare = running.start_bare_interpreters(_BIG_ROOM)
    yield Measured("Seconds to start and stop 1,000 seats", starting, "bare interpreters", bare)
    echo = echoes(_BIG_ROOM, 60, "at-once", [CORES])
    yield Measured("Decisions a second, Escape, n = 1,000", run.rate, "bare echo", echo)
    yield Measured("MB of the referee's own memory, n = 1,000", sum(peaks.values()), "budget", 300)
