"""Where tables were drawn, some teams had easier company than others. This allows for that.

A team's mean at a table is taken to be its own level, plus an effect of each other team there, and
one of its seat. Least squares then gives what it would score in average company.
"""

import json
from collections.abc import Collection
from math import ceil
from typing import Any

import numpy as np

from hushroom.results.counting import Flags, Rows, Sides
from hushroom.results.reader import Results
from hushroom.results.statistics import Numbers, Sample

_RIDGE = 0.1  # it only keeps the effects finite where the tables are too few to tell them apart
_MOST_UNITS = 200


class Company:
    def __init__(self, results: Results, division: str, sides: Sides) -> None:
        """Tables and teams are numbered as they were drawn, so that names decide nothing."""
        roles = {team.team: team.role for team in results.teams()}
        house = {team for team, role in roles.items() if role == "house"}
        drawn = {tuple(each): n for n, each in enumerate(results.meta("drawn")[division])}
        query = "SELECT id, teams FROM batches WHERE current AND division = ?"
        table_of = {
            batch: drawn.get(tuple(t for t in json.loads(teams) if t not in house), len(drawn))
            for batch, teams in results.connection.execute(query, (division,))
        }
        batches, batch = np.unique(sides.rows["batch"], return_inverse=True)
        self._table = np.array([table_of[each] for each in batches.tolist()], np.intp)[batch]
        self._sides, self._tables = sides, results.meta("settings")["tables"]
        entrants = [roles.get(team) for team in sides.teams].count("entrant")
        self._share = len(next(iter(drawn))) / max(1, entrants)

    def tables_for(self, units: int) -> int:
        """The --tables that gives each team so many."""
        return int(max(self._tables, ceil(units / self._share)))

    def samples(self, teams: Collection[int], chosen: Flags, values: Numbers) -> dict[int, Sample]:
        sides = self._sides
        rows = np.flatnonzero(chosen & np.isin(sides.team, [*teams]))
        places = self._table, sides.rows["side"], sides.team, sides.deal
        return in_average_company(*(each[rows] for each in places), scores=values[rows])


def in_average_company(*places: Rows, scores: Numbers) -> dict[int, Sample]:
    """Each team's adjusted mean, from the table, side, team and deal of every score.

    More deals do not make up for a lucky draw of tables. So the mean is spread over units that
    each bear a share of both kinds of luck, and tests that take deals can take these.
    """
    if not len(scores):
        return {}
    # A cell is one side of one table, over all its deals.
    table, side, team, deal = places
    _, first, cell = np.unique(table * (side.max() + 1) + side, True, True)
    games = np.bincount(cell)
    means = np.bincount(cell, scores) / games
    table, deal = np.unique(table[first], False, True)[1], np.unique(deal, False, True)[1]
    members, team = _in_order_of_appearance(team[first])
    design, usual, ridge = _model(table, side[first], team)
    normal = (design.T @ design).toarray()
    inverse = np.linalg.inv(normal + np.diag(ridge))
    effects = inverse @ (design.T @ means)

    spare = max(1.0, len(means) - float((inverse * normal).sum()))  # degrees of freedom
    units = int(min(deal.max() + 1, np.median(np.bincount(team)), spare, _MOST_UNITS))
    misses = (means - design @ effects) * np.sqrt(len(means) / spare)
    luck = _matrix(_dealt(table, team, units)[table], units, misses)
    of_deals = _matrix(deal % units, units, (scores - means[cell]) / games[cell])
    luck += _matrix(cell, len(means)).T @ of_deals
    spread = units * usual @ inverse @ (design.T @ luck).toarray()
    found = (usual @ effects)[:, None] + spread - spread.mean(axis=1, keepdims=True)
    # The solver's last digits must not part teams that scored the same in every game.
    found = np.round(found, 9 - int(np.log10(abs(means).max() or 1)))
    return {each: Sample(row, np.ones(units)) for each, row in zip(members, found, strict=True)}


def _model(table: Rows, side: Rows, team: Rows) -> tuple[Any, Numbers, Numbers]:
    """A row for each cell, one for each team in average company, and each column's penalty.

    The columns are the teams' levels, their effects on others, and the sides' effects.
    """
    teams, sides = int(team.max()) + 1, int(side.max()) + 1
    columns = 2 * teams + sides
    at_table, as_mate = _matrix(table, int(table.max()) + 1), _matrix(teams + team, columns)
    design = _matrix(team, columns) + _matrix(2 * teams + side, columns)
    design += at_table @ (at_table.T @ as_mate) - as_mate
    mates = (np.bincount(table)[table].mean() - 1) / max(1, teams - 1)
    seats = np.tile(np.bincount(side) / len(side), (teams, 1))
    usual = np.hstack([np.eye(teams), mates * (1 - np.eye(teams)), seats])
    return design, usual, np.where(np.arange(columns) < teams, 0, _RIDGE)


def _matrix(column: Rows, columns: int, values: Numbers | None = None) -> Any:
    """With one entry in each row."""
    from scipy.sparse import csr_array  # it is slow to load

    values = np.ones(len(column)) if values is None else values
    return csr_array((values, (np.arange(len(column)), column)), (len(column), columns))


def _in_order_of_appearance(teams: Rows) -> tuple[list[int], Rows]:
    numbers: dict[int, int] = {}
    renumbered = [numbers.setdefault(team, len(numbers)) for team in teams.tolist()]
    return [*numbers], np.array(renumbered, np.intp)


def _dealt(table: Rows, team: Rows, units: int) -> Rows:
    """A unit for each table, such that each team's tables are spread over all the units."""
    held, found = np.zeros((int(team.max()) + 1, units), int), []
    for teams in np.split(team, np.flatnonzero(np.diff(table)) + 1):
        found.append(unit := int(np.square(held[teams] + 1).sum(axis=0).argmin()))
        held[teams, unit] += 1
    return np.array(found, np.intp)
