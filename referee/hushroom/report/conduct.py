"""How each team behaved: its faults, and its thinking time."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hushroom.games.presentation import Chart, Point
from hushroom.report.facts import Facts
from hushroom.results.queries import commonest_faults
from hushroom.text import printable

_FAULTS_OF_A_KIND = 6
_BINS_A_DECADE = 6
_SHORTEST_MS = 0.001


class Complaint(NamedTuple):
    """One message that a team drew, and the first game in which it did."""

    kind: str
    message: str
    times: int
    game: int
    turn: int
    seat: int


class Pace(NamedTuple):
    moves: int
    mean_ms: float
    slowest_ms: float
    limit_ms: float
    chart: Chart


def complaints(facts: Facts) -> dict[str, list[Complaint]]:
    """For each team, its commonest messages of each kind."""
    found = defaultdict(list)
    for team, kind, message, *rest in commonest_faults(facts.results, _FAULTS_OF_A_KIND):
        shown = printable(facts.names.fault(kind, message))
        found[facts.names.team(team)].append(Complaint(kind, shown, *rest))
    return dict(found)


def pace(facts: Facts, team: str) -> Pace | None:
    sides = facts.played(team)
    sides = sides[sides["decisions"] > 0]
    if not len(sides):
        return None
    conditions = facts.results.conditions
    limit_ms, slowest_ms = conditions.move_time * 1000, sides["slowest_us"] / 1000
    series = {
        "Mean move": sides["total_us"] / sides["decisions"] / 1000,
        "Slowest move": slowest_ms,
    }
    points = []
    for name, times in series.items():
        bins = np.floor(np.log10(np.maximum(times, _SHORTEST_MS)) * _BINS_A_DECADE)
        for index, games in zip(*np.unique(bins, return_counts=True), strict=True):
            start, end = (float(10 ** (edge / _BINS_A_DECADE)) for edge in (index, index + 1))
            points.append(Point(name, start, int(games) / len(sides), end))
    note = (
        "The mean and the slowest move of each game, on a log scale. "
        f"A game's first move may take {conditions.setup_time:g} s more than the limit"
        + (f", and each game has a bank of {conditions.time_bank:g} s" * bool(conditions.time_bank))
    )
    labels = "Milliseconds", "Share of games"
    rule = limit_ms, "limit"
    chart = Chart("histograms", "Game by game", f"{note}.", *labels, points, log=True, rule=rule)
    moves = int(sides["decisions"].sum())
    mean_ms = float(sides["total_us"].sum()) / moves / 1000
    return Pace(moves, mean_ms, float(slowest_ms.max()), limit_ms, chart)
