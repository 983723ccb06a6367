"""What it costs to start a command or a seat, and to keep a seat."""

import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil

from hushroom.isolation.launch import Program
from hushroom.isolation.sandbox import SCRATCH, Confinement, confine
from scripts.benchmark.release import ROOT, THIS, Version
from scripts.benchmark.running import HUSHROOM, MEGABYTE, busy_seconds, hushroom, seconds_of
from scripts.benchmark.trial import Bench, Measured

_BOT = """
import time
from hushroom_sdk import EscapeBot

class Light(EscapeBot):
    def grab(self, turn):
        if turn.number == 5:
            print("resting")
            time.sleep(600)
        return self.rng.choice(turn.legal)

Light.run()
"""
_JAVA_BOT = """
public class MyBot extends hushroom.EscapeBot {
    protected int grab(Turn turn) {
        if (turn.number == 5) {
            System.out.println("resting");
            java.util.concurrent.locks.LockSupport.parkNanos(600_000_000_000L);
        }
        return turn.legal().get(rng.nextInt(turn.legal().size()));
    }

    public static void main(String[] arguments) { run(MyBot::new); }
}
"""
_NEW_INTERPRETER = "import hushroom_sdk, zmq; zmq.Context.instance().socket(zmq.DEALER).close()"


def commands(bench: Bench) -> Iterator[Measured]:
    for words in ("--help", "play escape random --players 1"):
        ours, earlier = (
            median(seconds_of([*HUSHROOM, *words.split()], env=v.environment()) for _ in range(3))
            for v in (THIS, bench.earlier)
        )
        yield Measured(f"ms for `hushroom {words}`", ours * 1e3, bench.earlier.name, earlier * 1e3)


def python_seat(bench: Bench) -> Iterator[Measured]:
    for title, first in (("a Python seat", ""), ("one with numpy", "import numpy.random\n")):
        (bot := bench.folder / "bot.py").write_text(first + _BOT)
        ours = _ms_a_seat(THIS, bot, 150)
        command = [sys.executable, "-c", first + _NEW_INTERPRETER]
        command = confine(command, Confinement(SCRATCH, {SCRATCH: MEGABYTE}))
        environment = Program("", (), bot).environment(SCRATCH, [])
        began = busy_seconds()
        for _ in range(10):
            subprocess.run(command, env=environment, check=True)
        baseline = (busy_seconds() - began) / 10 * 1e3
        measure = f"Processor ms to start and end {title}"
        yield Measured(measure, ours, "a new interpreter in bubblewrap", baseline)


def memory(bench: Bench) -> Iterator[Measured]:
    (bot := bench.folder / "bot.py").write_text(_BOT)
    ours, earlier = (_megabytes_a_seat(version, bot, 200) for version in (THIS, bench.earlier))
    yield Measured("MB for a Python seat, n = 200", ours, bench.earlier.name, earlier)


def java_seat(bench: Bench) -> Iterator[Measured]:
    times, sizes = [], []
    for version in (THIS, bench.earlier):
        bot = bench.folder / version.name
        new = [*HUSHROOM, "new", str(bot), "--game", "escape", "--lang", "java"]
        seconds_of(new, env=version.environment())
        (bot / "MyBot.java").write_text(_JAVA_BOT)
        times.append(_ms_a_seat(version, bot, 50))
        sizes.append(_megabytes_a_seat(version, bot, 30))
    name = bench.earlier.name
    yield Measured("Processor ms to start and end a Java seat", times[0], name, times[1])
    yield Measured("MB for a Java seat, n = 30", sizes[0], name, sizes[1])


def escape(bench: Bench) -> Iterator[Measured]:
    (teams := bench.folder / "in").mkdir()
    for name in ("example", "third_turn", "odd_home"):
        shutil.copy(ROOT / f"bots/hushroom_bots/escape/{name}.py", teams)
    rates = []
    for version in (THIS, bench.earlier):
        flags = ("--game", "escape", "--games", 5, "--out", bench.folder / version.name)
        run = hushroom("compete", teams, *flags, version=version)
        rates.append(5 * (3 * 3 + 3) / run.seconds)  # three rooms a team, and three pairs
    measure = "Games a second, a competition of Escape"
    yield Measured(measure, rates[0], bench.earlier.name, rates[1])


def _ms_a_seat(version: Version, bot: Path, seats: int) -> float:
    """What each further seat adds to a game of one turn, on the whole machine."""
    used = []
    for players in (1, 1 + seats):
        began = busy_seconds()
        hushroom("play", "escape", bot, "--players", players, "--max-turns", 1, version=version)
        used.append(busy_seconds() - began)
    return (used[1] - used[0]) / seats * 1e3


def _megabytes_a_seat(version: Version, bot: Path, seats: int) -> float:
    """Of all that the worker has started, with shared pages divided, while the bots rest."""
    command = [*HUSHROOM, "play", "escape", str(bot), f"--players={seats}", "--move-time=600"]
    command += ["--sandbox=required", "--seed=bench", "--verbose"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=version.environment()
    ) as runner:
        assert runner.stderr is not None
        resting = (line for line in runner.stderr if "resting" in line)
        if len([*zip(range(seats), resting, strict=False)]) < seats:
            sys.exit(f"`{' '.join(command)}` ended early, so the measurement is void.")
        workers = psutil.Process(runner.pid).children()
        family = [each for worker in workers for each in worker.children(recursive=True)]
        total = sum(each.memory_full_info().pss for each in family)
        runner.send_signal(signal.SIGINT)
        runner.communicate()
    return total / seats / MEGABYTE
