"""Learn the champion's small-room weights again, and overwrite those in champion/weights/.

    python -m scripts.escape.learn

It needs a C++17 compiler as `c++`, and a few minutes of one core.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from hushroom_bots.escape.champion.two_seatings import WEIGHTS


class Lesson(NamedTuple):
    players: int
    batches: int
    games: int
    step: float
    start_from: int | None = None
    """A smaller room whose weights to begin with."""


LESSONS = (
    Lesson(3, 2000, 1500, 0.15),
    Lesson(4, 2000, 1000, 0.2),
    Lesson(5, 2000, 1000, 0.2, start_from=4),
    Lesson(7, 1500, 1000, 0.2, start_from=5),
    Lesson(10, 2500, 1000, 0.15, start_from=7),
)


def build(folder: Path) -> Path:
    if shutil.which("c++") is None:
        raise SystemExit("This needs a C++ compiler named c++. Install g++ or clang.")
    source, program = Path(__file__).with_name("learn_weights.cpp"), folder / "learn_weights"
    subprocess.run(["c++", "-O3", "-std=c++17", "-o", program, source], check=True)
    return program


def learn(program: Path, lesson: Lesson, folder: Path) -> None:
    command = [program, lesson.players, lesson.batches, lesson.games, lesson.step]
    if lesson.start_from:
        command.append(folder / f"{lesson.start_from}.txt")
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True)
    (folder / f"{lesson.players}.txt").write_text(done.stdout)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()  # or --help would overwrite them
    with tempfile.TemporaryDirectory() as scratch:
        program = build(Path(scratch))
        for lesson in LESSONS:
            learn(program, lesson, WEIGHTS)


if __name__ == "__main__":
    main()
