"""Prints the table of docs/performance.md. Nothing else should run on the machine meanwhile."""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from scripts.benchmark import playing, starting
from scripts.benchmark.release import FIRST_RELEASE, THIS, earlier_version
from scripts.benchmark.running import CORES, on_cores
from scripts.benchmark.trial import Bench, Measured, Trial

_REPEATS: dict[Trial, int] = {
    starting.commands: 1,
    starting.python_seat: 2,
    starting.memory: 1,
    starting.java_seat: 1,
    starting.escape: 1,
    playing.one_core: 3,
    playing.two_cores: 2,
    playing.guards: 2,
    playing.in_process: 2,
    playing.thinking: 1,
    playing.course: 1,
    playing.room_of_100: 1,
    playing.room_of_1000: 1,
}
_TRIALS = {trial.__name__.replace("_", "-"): trial for trial in _REPEATS}


def main() -> None:
    arguments = _arguments()
    results: dict[tuple[str, str], list[Measured]] = defaultdict(list)
    with on_cores(CORES), tempfile.TemporaryDirectory() as temporary:
        THIS.compiled()
        earlier = earlier_version(arguments.against, Path(temporary, "earlier"))
        for name in arguments.trials or _TRIALS:
            for _ in range(arguments.repeats or _REPEATS[_TRIALS[name]]):
                began, folder = time.monotonic(), Path(tempfile.mkdtemp(dir=temporary))
                for measured in _TRIALS[name](Bench(folder, earlier, arguments.course)):
                    results[measured.measure, measured.against].append(measured)
                print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    print("| Measure | Hushroom | Against | Ratio |")
    print("|---|--:|---|---|")
    for samples in results.values():
        print(_line(samples))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join(_TRIALS)} (default: all)")
    parser.add_argument("--repeats", type=int, help="of each trial (default: 1 to 3)")
    parser.add_argument("--against", default=FIRST_RELEASE, help="an earlier commit or checkout")
    parser.add_argument("--course", type=Path, help="a checkout of the 2024 course's simulator")
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(_TRIALS):
        parser.error(f"there is no trial {unknown.pop()!r}")
    if arguments.course and not (arguments.course / "Guess-my-Hand.py").exists():
        parser.error(f"{arguments.course} has no Guess-my-Hand.py")
    if sys.platform != "linux" or len(CORES) < 2:
        parser.error("the benchmark needs Linux and two cores")
    return arguments


def _line(samples: list[Measured]) -> str:
    ratios = [sample.ours / sample.baseline for sample in samples]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
    cells = (
        samples[0].measure,
        _number(median(sample.ours for sample in samples)),
        f"{samples[0].against}: {_number(median(sample.baseline for sample in samples))}",
        f"{median(ratios):.2f}{spread}",
    )
    return f"| {' | '.join(cells)} |"


def _number(value: float) -> str:
    return f"{value:,.{int(value < 30)}f}"


if __name__ == "__main__":
    main()
