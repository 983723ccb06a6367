"""The named measures that a game reports beside its scores."""

import json
from collections import defaultdict
from math import fsum

from hushroom.match.record import side_scores
from hushroom.results.counting import Sides
from hushroom.results.reader import Results


def mean_measures(
    results: Results, division: str, sides: Sides
) -> dict[str, dict[str, float | None]]:
    """By team and name, over the games that count. A team's is the mean of its seats'."""
    if not (names := results.meta("measures")):
        return {}
    query = """
        SELECT game, batch, seats FROM games
        JOIN batches ON batches.id = batch JOIN moves ON game = games.id
        WHERE current AND division = ?
    """
    rows = sides.rows[sides.counted][["game", "team"]].tolist()
    counted = {(game, sides.teams[team]) for game, team in rows}
    found: dict[tuple[str, str], list[float]] = defaultdict(list)
    for game, batch, seats in results.connection.execute(query, (division,)):
        for name, values in json.loads(seats).get("measures", {}).items():
            for team, value in side_scores(results.batch(batch).lineup, values).items():
                if value is not None and (game, team) in counted:
                    found[team, name].append(value)
    means = {key: fsum(values) / len(values) for key, values in found.items()}
    return {team: {name: means.get((team, name)) for name in names} for team in sides.teams}
