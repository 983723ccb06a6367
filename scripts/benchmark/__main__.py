"""Prints the table of docs/performance.md. Nothing else should run on the machine meanwhile."""

import argparse
import sys
from collections import defaultdict
from statistics import median

from scripts.benchmark.rows import TRIALS, Measured, Row
from scripts.benchmark.running import CORES, on_cores


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join(TRIALS)} (default: all)")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(TRIALS):
        parser.error(f"there is no trial {unknown.pop()!r}")
    if sys.platform != "linux" or len(CORES) < 2:
        parser.error("the benchmark needs Linux and two cores")
    results: dict[Row, list[Measured]] = defaultdict(list)
    with on_cores(CORES):
        for name in arguments.trials or TRIALS:
            for repeat in range(arguments.repeats):
                print(f"{name}, {repeat + 1} of {arguments.repeats}", file=sys.stderr)
                for measured in TRIALS[name]():
                    results[measured.row].append(measured)
    print("| Measure | Hushroom | Against | Ratio (lowest to highest) | Target |")
    print("|---|--:|---|---|---|")
    for row, samples in results.items():
        print(_line(row, samples))


def _line(row: Row, samples: list[Measured]) -> str:
    ratios = [sample.ours / sample.baseline for sample in samples]
    ratio = median(ratios)
    met = ratio <= row.target if row.at_most else ratio >= row.target
    cells = (
        row.measure,
        f"{median(sample.ours for sample in samples):,.0f}",
        f"{row.against}: {median(sample.baseline for sample in samples):,.0f}",
        f"{ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
        f"{'at most' if row.at_most else 'at least'} {row.target:g}{'' if met else ': **missed**'}",
    )
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
