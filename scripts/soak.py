"""A long competition beside one of a tenth its size: does anything grow that should not?

.venv/bin/python -m scripts.soak [GAMES]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest import mock

import psutil

from hushroom.isolation.runtime import package_folder
from scripts.benchmark.running import MEGABYTE, hushroom, referee_processes

_TEAMS = 5
_LINEUPS = _TEAMS * (_TEAMS - 1)


class Usage(NamedTuple):
    megabytes: float
    descriptors: int
    processes: int
    temporary_files: int


def soak(folder: Path, games: int) -> None:
    temporary, out = folder / f"tmp-{games}", folder / f"{games}.hushroom"
    temporary.mkdir()
    samples: list[Usage] = []

    def watch(runner: psutil.Process) -> None:
        own = referee_processes(runner)
        memory = sum(process.memory_info().rss for process in own) / MEGABYTE
        descriptors = sum(process.num_fds() for process in own)
        files = sum(len(folders) + len(names) for _, folders, names in os.walk(temporary))
        samples.append(Usage(memory, descriptors, len(runner.children(recursive=True)), files))

    flags = ("--game", "guess-my-hand", "--games", games // _LINEUPS, "--out", out)
    cpu_before = _children_cpu()
    with mock.patch.dict(os.environ, TMPDIR=str(temporary)):
        run = hushroom("compete", folder / "in", *flags, watch=watch)
    times = f"{run.seconds:.0f} s ({_children_cpu() - cpu_before:.0f} s of processor time)"
    print(f"{games:,} games: {times}, a file of {out.stat().st_size / MEGABYTE:.1f} MB")
    fifth = len(samples) // 5
    for part in range(5):
        columns = zip(*samples[part * fifth : (part + 1) * fifth], strict=True)
        medians = zip(Usage._fields, map(median, columns), strict=True)
        print(f"  fifth {part + 1}: " + ", ".join(f"{name} {value:.0f}" for name, value in medians))
    print(f"  temporary files left: {len(os.listdir(temporary))}")
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "hushroom", "standings", out], stdout=subprocess.DEVNULL, check=True
    )
    print(f"  standings: {time.perf_counter() - began:.1f} s", flush=True)


def _children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def main(games: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        (bots := Path(name, "in")).mkdir()
        for team in range(_TEAMS):
            source = package_folder("hushroom_bots") / "guess_my_hand" / "random.py"
            shutil.copy(source, bots / f"team{team}.py")
        soak(Path(name), games // 10)
        soak(Path(name), games)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="?", type=int, default=100_000)
    main(parser.parse_args().games)
