"""A trial measures Hushroom and then its baseline, and yields both for each row of the table."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from scripts.benchmark.release import Version


class Bench(NamedTuple):
    """What a trial is lent."""

    folder: Path
    """Empty, and its own."""
    earlier: Version
    course: Path | None


class Measured(NamedTuple):
    measure: str
    ours: float
    against: str
    baseline: float


Trial = Callable[[Bench], Iterator[Measured]]
