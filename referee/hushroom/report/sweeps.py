"""Each team's score against each setting that was swept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from hushroom.games.presentation import Chart, Point
from hushroom.report.facts import Facts
from hushroom.results.standings import Standing
from hushroom.text import one_line

_Played = tuple[Any, Sequence[Standing]]
"""A setting's value in one division, and that division's rows."""


def sweep_charts(facts: Facts) -> Iterator[Chart]:
    """Divisions of different kinds are kept apart, unless the setting is what makes them differ."""
    swept = facts.results.meta("swept", {})
    found: dict[str, dict[str, list[_Played]]] = defaultdict(lambda: defaultdict(list))
    for division, rows in facts.tables:
        for name, value in swept.get(division.name, {}).get("values", {}).items():
            found[name][swept[division.name]["of"]].append((value, rows))
    for name, kinds in found.items():
        label, rest = name.replace("_", " "), []
        for kind, played in kinds.items():
            if len({value for value, _ in played}) > 1:
                yield _chart(label, f": {kind}" if len(kinds) > 1 else "", played)
            else:
                rest += played
        if len({value for value, _ in rest}) > 1:
            yield _chart(label, "", rest)


def _chart(label: str, kind: str, played: Sequence[_Played]) -> Chart:
    values = [*dict.fromkeys(value for value, _ in played)]
    named = any(type(value) not in (int, float) for value in values)
    scores: dict[tuple[str, Any], list[float]] = defaultdict(list)
    for value, rows in played:
        for row in rows:
            score = row.ranked_on if row.sampled and not row.quarantined else row.mean
            if score is not None:
                scores[row.team, values.index(value) if named else value].append(score)
    several = len(played) > len(values)
    return Chart(
        "lines",
        f"Score against {label}{kind}",
        "Each point is a team's mean" + " over the divisions with that value" * several + ".",
        label.capitalize(),
        "Mean score",
        [Point(team, x, fmean(own)) for (team, x), own in scores.items()],
        x_names=[one_line(str(value)) for value in values] if named else (),
    )
