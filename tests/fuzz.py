"""Fuzz all that reads a bot's bytes: the codec, framing, a seat, games' checks, players' replies.

    python -m tests.fuzz --seconds 600
    python -m tests.fuzz --target codec --case 1234     # one case again

Each must accept a valid message or give its one kind of error, in bounded time and memory.
"""

import argparse
import secrets
import signal
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from random import Random

from hushroom.match.conditions import MEGABYTE
from tests.fuzzing.targets import TARGETS

MOST_BYTES = 64 * MEGABYTE
MOST_PROCESSOR_SECONDS = 5.0


def run_case(target: Callable[[Random], str], case: int) -> str:
    handler = signal.signal(signal.SIGPROF, _out_of_time)
    signal.setitimer(signal.ITIMER_PROF, MOST_PROCESSOR_SECONDS)
    tracemalloc.start()
    try:
        outcome = target(Random(case))
        peak = tracemalloc.get_traced_memory()[1]
        assert peak < MOST_BYTES, f"it took {peak // MEGABYTE} MB"
    except Exception as error:
        error.add_note(f"Again: python -m tests.fuzz --target {target.__name__} --case {case}")
        raise
    finally:
        tracemalloc.stop()
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
    return outcome


def _out_of_time(*_: object) -> None:
    raise AssertionError(f"it took more than {MOST_PROCESSOR_SECONDS:g} s of processor time")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=300, help="in all (default: 300)")
    parser.add_argument("--target", choices=TARGETS, help="only this one")
    parser.add_argument("--case", type=int, help="only this case")
    arguments = parser.parse_args()
    names = [arguments.target] if arguments.target else [*TARGETS]
    for name in names:
        first = secrets.randbits(40) if arguments.case is None else arguments.case
        deadline = time.monotonic() + arguments.seconds / len(names)
        outcomes = Counter([run_case(TARGETS[name], first)])
        while arguments.case is None and time.monotonic() < deadline:
            outcomes[run_case(TARGETS[name], first + outcomes.total())] += 1
        print(f"{name}: {outcomes.total():,} cases from {first}: {dict(outcomes)}", flush=True)


if __name__ == "__main__":
    main()
