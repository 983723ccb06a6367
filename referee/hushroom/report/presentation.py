"""What a game adds to its report. `Game.presentation` returns one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from hushroom.games import State
from hushroom.report.facts import Facts


class Point(NamedTuple):
    series: str
    """Usually a team."""
    x: float | str
    y: float
    x_end: float | None = None
    """In `histograms`, where the bin ends."""
    marked: bool = False


@dataclass(frozen=True)
class Chart:
    kind: Literal["lines", "histograms", "dots"]
    """`lines` draws y against x. The others give each series a row: of bins whose y is a share
    from 0 to 1, or of dots whose x is a name."""
    title: str
    note: str
    x_label: str
    y_label: str
    points: Sequence[Point]
    log: bool = False
    mark_label: str = ""
    """What a marked point means."""
    rule: tuple[float, str] | None = None
    """In `histograms`, an x to draw a line at, and its label."""


class Presentation:
    """As it stands it gives no charts, and a replay made of the state's own narration."""

    script: ClassVar[Path] = Path(__file__).with_name("static") / "narrated.js"
    """It calls `Hushroom.play` with the two functions that draw a game."""
    style: ClassVar[Path | None] = None
    meetings_title: ClassVar[str] = "Head to head"
    meetings_note: ClassVar[str] = "Each row's mean score in its games against each column."

    def charts(self, facts: Facts) -> list[Chart]:
        return []

    def opening(self, state: State) -> Any:
        """The truth before the first move, as JSON for the script."""
        return state.narrate_start()

    def frame(self, state: State, moves: Mapping[int, Any]) -> Any:
        """The truth about moves that are about to be applied, as JSON for the script."""
        return state.narrate(moves)
