"""Learn the champion's small-room weights again, and overwrite those in champion/weights/.

    python -m scripts.escape.learn        # every room
    python -m scripts.escape.learn 30     # one room

It needs a C++17 compiler as `c++`, and a minute or two of one core for each room.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from hushroom_bots.escape.champion.two_seatings import WEIGHTS
from scripts.escape.compiler import build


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
    Lesson(30, 500, 500, 0.1, start_from=10),
)


def learn(program: Path, lesson: Lesson, folder: Path) -> None:
    command = [program, lesson.players, lesson.batches, lesson.games, lesson.step]
    if lesson.start_from:
        command.append(folder / f"{lesson.start_from}.txt")
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True)
    (folder / f"{lesson.players}.txt").write_text(done.stdout)


def main() -> None:
    lessons = {lesson.players: lesson for lesson in LESSONS}
    parser = argparse.ArgumentParser(description="Learn and overwrite the small rooms' weights.")
    parser.add_argument("players", type=int, nargs="?", choices=lessons, help="by default, all")
    chosen = parser.parse_args().players
    with tempfile.TemporaryDirectory() as scratch:
        program = build("learn_weights", Path(scratch))
        for lesson in [lessons[chosen]] if chosen else LESSONS:
            learn(program, lesson, WEIGHTS)


if __name__ == "__main__":
    main()
