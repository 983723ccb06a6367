"""Escape's charts, and what its viewer is given."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hushroom.games import State
from hushroom.games.escape.divisions import WITH_RANDOM
from hushroom.games.escape.rules import Room
from hushroom.games.presentation import Chart, Facts, Point, Presentation, is_thin

_MODES = {"coordinated": "co-ordinated", "independent": "independent"}


class RoomPresentation(Presentation):
    script = Path(__file__).with_name("viewer.js")
    style = Path(__file__).with_name("viewer.css")
    meetings_title = "Who escapes well with whom"
    meetings_note = "Mean turns to escape, for each row in a room with each column."

    def charts(self, facts: Facts) -> list[Chart]:
        charts = [_growth(facts, mode) for mode in _MODES]
        # A sweep gives a team several means in one room, and has charts of its own.
        charts = [c for c in charts if len({(p.series, p.x) for p in c.points}) == len(c.points)]
        # One size shows no growth, so such a chart is kept only if there is no other.
        growing = [chart for chart in charts if len({point.x for point in chart.points}) > 1]
        return growing or charts

    def opening(self, state: State) -> None:
        return None

    def frame(self, state: State, moves: Mapping[int, Any]) -> list[int]:
        """The handle that each seat grabs, in the room's numbering, from 1."""
        assert isinstance(state, Room)
        return [state.numberings[seat].handles[moves[seat] - 1] + 1 for seat in range(state.size)]


def _growth(facts: Facts, mode: str) -> Chart:
    points = [
        _point(row, division.labels["players"])
        for division, rows in facts.tables
        if division.ranked and division.labels["mode"] == mode
        if not division.name.endswith(WITH_RANDOM)
        for row in rows
        if row.mean is not None
    ]
    return Chart(
        "lines",
        f"Turns against room size, {_MODES[mode]}",
        "Both axes are logarithmic, so a straight line is a power of n. "
        "A game that is capped, or that the team abandons, counts as the cap.",
        "Players in the room, n",
        "Mean turns",
        points,
        log=True,
        mark_label="some games were capped or abandoned",
        dashed=[*{row.team: 0 for _, rows in facts.tables for row in rows if row.yardstick}],
    )


def _point(row: Any, players: int) -> Point:
    failed = {outcome: row.outcomes[outcome] for outcome in ("capped", "abandoned")}
    counts = (f"{games:,} {outcome}" for outcome, games in failed.items() if games)
    note = ", ".join([f"{row.games:,} counted", *counts])
    thin = is_thin(row.games, row.left_out)
    return Point(row.team, players, row.mean, marked=any(failed.values()), thin=thin, note=note)
