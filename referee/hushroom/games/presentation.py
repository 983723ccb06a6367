"""What a game adds to its report. `Game.presentation` returns one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from hushroom.games.state import State


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)  # as numpy's numbers have


_encode = json.JSONEncoder(separators=(",", ":"), default=_plain, allow_nan=False).encode

THIN_BELOW = 5


def is_thin(games: int, left_out: int) -> bool:
    """Whether a mean rests on so few games that a picture must say so."""
    return games < max(THIN_BELOW, left_out)


class Facts(Protocol):
    """What a chart can be drawn from, under the names that the pages show."""

    seed: str
    game_count: int

    @property
    def teams(self) -> Sequence[str]: ...

    @property
    def tables(self) -> Sequence[tuple[Any, Any]]:
        """Each division, with its rows of the standings."""

    def scored(self, team: str, division: str | None = None) -> Any:
        """A numpy array of the games in its mean, with `game`, `deal`, `side` and `score`."""

    def moves(self, game: int) -> tuple[int, Iterable[list[Any]]]:
        """Its deal, and the pending seats' moves at each step."""

    def estimate(self, totals: Any, counts: Any) -> tuple[float | None, ...]:
        """A mean and its 95% interval, from arrays that have an item for each deal."""


class Point(NamedTuple):
    series: str
    """Usually a team."""
    x: float | str
    y: float
    x_end: float | None = None
    """In `histograms`, where the bin ends."""
    marked: bool = False
    thin: bool = False
    """In `lines`, it rests on few games, and is drawn hollow."""
    interval: tuple[float, float] | None = None
    """In `lines`, it is drawn for the series that is picked out, and for the dashed ones."""
    note: str = ""
    """For its tooltip."""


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
    x_names: Sequence[str] = ()
    """In `lines`, what to call x = 0, 1 and so on."""
    dashed: Sequence[str] = ()
    """In `lines`, the series that are there for comparison."""


class Presentation:
    """As it stands it gives no charts, and a replay made of the state's own narration."""

    script: ClassVar[Path] = Path(__file__).with_name("narrated.js")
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


def page_json(value: Any) -> str:
    """Encoded at once, since a state may go on to change what it has returned."""
    try:
        return _encode(value)
    except (TypeError, ValueError):
        return _encode(_representable(value))


def _representable(value: Any) -> Any:
    """msgpack has keys and numbers that JSON lacks."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {str(key): _representable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_representable(item) for item in value]
    return repr(value) if isinstance(value, float) and value - value != 0 else value
