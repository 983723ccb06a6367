"""The tables that are computed from a results file's current games."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import numpy as np

from hushroom.games import Game
from hushroom.results.company import Company
from hushroom.results.counting import Sides
from hushroom.results.measures import mean_measures
from hushroom.results.pairs import Clash, Meeting, Outliers, Pairs
from hushroom.results.ranking import Group, Record, groups
from hushroom.results.reader import Results, StoredDivision, Team
from hushroom.results.statistics import ENOUGH_DEALS, Sample, estimate, is_rough


@dataclass
class Standing:
    team: str
    rank: int | None = None
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    rough: bool = False
    """The deals are too few to rule out a rare disaster, so the interval may be too narrow."""
    ranked_on: float | None = None
    """The mean, unless a pair is forgiven, deals are partly played, or the tables were drawn."""
    sampled: bool = False
    """The tables were drawn, so `ranked_on` and the interval allow for the company."""
    measures: dict[str, float | None] = field(default_factory=dict)
    games: int = 0
    """Those that went into the mean."""
    left_out: int = 0
    """Those that did not, because of the company."""
    faults: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    behind: list[str] = field(default_factory=list)
    """The teams with a better rank."""
    tied_with: list[str] = field(default_factory=list)
    """The teams with the same rank."""
    unsure: bool = False
    """A few bad games have put it behind a team that is not shown to be better."""
    games_needed: int | None = None
    """If the games are too few to rank it, about the `--games` that it would take."""
    tables_needed: int | None = None
    """And the `--tables`, if they were drawn."""
    meetings: dict[str, Meeting] = field(default_factory=dict)
    clashes: list[Clash] = field(default_factory=list)
    quarantined: bool = False
    yardstick: bool = False

    @property
    def is_adjusted(self) -> bool:
        return self.ranked_on not in (None, self.mean)


_COLUMNS = {"division", "overall", *Standing.__annotations__}


class DivisionTable(NamedTuple):
    division: StoredDivision
    rows: list[Standing]
    """Best first."""


def standings(results: Results) -> list[DivisionTable]:
    tables = (_table(results, division) for division in results.divisions())
    return [table for table in tables if table.rows]


def standing_rows(game: Game, tables: list[DivisionTable]) -> list[dict[str, Any]]:
    """One flat row for each team and division, as JSON and CSV give them."""
    return [
        {"division": division.name, "rank": row.rank, "team": row.team}
        | {key: getattr(row, key) for key in ("mean", "low", "high", "games", "faults")}
        | {f"setting_{k}" if k in _COLUMNS else k: v for k, v in division.labels.items()}
        | {outcome: row.outcomes[outcome] for outcome in game.counted_outcomes}
        | {key: getattr(row, key) for key in ("quarantined", "yardstick", "tied_with")}
        | {
            key: getattr(row, key)
            for key in ("ranked_on", "left_out", "rough", "unsure", "games_needed")
        }
        | ({"tables_needed": row.tables_needed} if row.sampled else {})
        | ({"measures": row.measures} if row.measures else {})
        for division, rows in tables
        for row in rows
    ]


def clash_rows(tables: list[DivisionTable]) -> list[dict[str, Any]]:
    return [
        {"division": division.name, "team": row.team} | clash._asdict()
        for division, rows in tables
        for row in rows
        for clash in row.clashes
    ]


def in_order(rows: list[Standing], game: Game) -> list[Standing]:
    """By rank, and then by score. An unranked row goes above the first that has a worse mean."""
    sign = 1 if game.lower_is_better else -1

    def cost(row: Standing) -> float:
        score = row.mean if row.ranked_on is None else row.ranked_on
        return inf if score is None else sign * score

    def place(row: Standing) -> tuple[float, float, str]:
        worse = (other.rank for other in rows if other.rank and cost(other) >= cost(row))
        return row.rank or min(worse, default=inf), cost(row), row.team

    return sorted(rows, key=place)


def fault_counts(results: Results) -> dict[str, Counter[str]]:
    """By team, and then by kind."""
    query = """
        SELECT team, kind, count(*) FROM faults
        JOIN games ON games.id = game JOIN batches ON batches.id = batch
        WHERE current GROUP BY 1, 2
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for team, kind, count in results.connection.execute(query):
        counts[team][kind] = count
    return dict(counts)


def excluded(results: Results) -> list[Team]:
    return [team for team in results.teams() if team.exclusion]


def _table(results: Results, division: StoredDivision) -> DivisionTable:
    sides = Sides(results, division)
    sampled = division.name in results.meta("sampled", ())
    company = Company(results, division.name, sides) if sampled else None
    rows = _rows(results, division, sides)
    measures = mean_measures(results, division.name, sides)
    for row in rows.values():
        row.measures = measures.get(row.team, {})
    if company and rows:
        _allow_for_company(company, sides, rows, _possible_scores(results, division, sides))
    if division.ranked:
        pairs = Pairs(sides)
        for (team, other), meeting in pairs.meetings():
            rows[team].meetings[sides.teams[other]] = meeting
        entrants = {team: row for team, row in rows.items() if not row.yardstick}
        _rank(results, sides, pairs, entrants, company)
    return DivisionTable(division, in_order([*rows.values()], results.game))


def _rows(results: Results, division: StoredDivision, sides: Sides) -> dict[int, Standing]:
    yardsticks = {team.team for team in results.teams() if team.role == "yardstick"}
    least, most = _possible_scores(results, division, sides)
    totals, counts = sides.by_deal(sides.counted, sides.score), sides.by_deal(sides.counted)
    played, faults = (sides.of_teams(sides.entered, each) for each in (None, sides.rows["faults"]))
    endings = sides.endings()
    outcomes = {name: sides.of_teams(endings == index) for index, name in enumerate(sides.outcomes)}
    rows = {}
    for team in np.flatnonzero(played).tolist():
        name, sample = sides.teams[team], Sample(totals[team], counts[team])
        found, games = estimate(sample, least, most), int(counts[team].sum())
        rows[team] = Standing(
            name,
            None,
            *found,
            rough=is_rough(found, sample.deals, most if results.game.lower_is_better else least),
            games=games,
            left_out=int(played[team]) - games,
            faults=int(faults[team]),
            outcomes=+Counter({outcome: int(each[team]) for outcome, each in outcomes.items()}),
            quarantined=bool(sides.quarantined[team]),
            yardstick=name in yardsticks,
        )
    return rows


def _allow_for_company(
    company: Company, sides: Sides, rows: dict[int, Standing], bounds: tuple[float, float]
) -> None:
    """The interval holds both means. A yardstick's games, and a dead team's, move nobody's."""
    sound = [team for team, row in rows.items() if not (row.yardstick or row.quarantined)]
    samples = company.samples(rows, sides.counted, sides.score) if len(sound) < len(rows) else {}
    for team, sample in (samples | company.samples(sound, sides.counted, sides.score)).items():
        row, (_, low, high) = rows[team], estimate(sample, *bounds)
        row.sampled, row.low, row.high = True, None, None
        row.ranked_on = None if row.quarantined else sample.mean
        row.rough |= low is not None and sample.deals < ENOUGH_DEALS
        if row.mean is not None and low is not None and high is not None:
            row.low, row.high = min(low, row.mean), max(high, row.mean)


def _possible_scores(
    results: Results, division: StoredDivision, sides: Sides
) -> tuple[float, float]:
    query = "SELECT id FROM batches WHERE current AND division = ?"
    batch = results.connection.execute(query, (division.name,)).fetchone()
    declared = batch and results.game.score_range(results.batch(batch[0]).lineup)
    return declared or (-inf if (sides.score < 0).any() else 0, inf)


def _rank(
    results: Results,
    sides: Sides,
    pairs: Pairs,
    entrants: dict[int, Standing],
    company: Company | None,
) -> None:
    sign = 1 if results.game.lower_is_better else -1
    whole = results.meta("complete") or company
    chosen = sides.counted if whole else sides.counted & sides.in_whole_deals()
    sound = {team: row for team, row in entrants.items() if not row.quarantined}
    # At a few large tables, a pair cannot be told from the others that it sat with.
    blurred = company and np.bincount(sides.game, sides.entered).max(initial=0) > 2
    outliers = Outliers(sides, pairs.among(() if blurred else sound, chosen), sign)
    for team, clash in outliers.clashes():
        sound[team].clashes = sorted([*sound[team].clashes, clash])
    costs, failed = outliers.forgiven()
    totals, counts = sides.by_deal(chosen, costs), sides.by_deal(chosen)
    disasters, records = sides.by_deal(chosen & failed), {}
    adjusted = company.samples(sound, chosen, costs) if company else {}
    for team, row in sound.items():
        if counts[team].any():
            records[row.team] = Record(Sample(totals[team], counts[team]), disasters[team])
            if company:  # a disaster may be the fault of the company that was drawn
                records[row.team] = Record(adjusted[team], np.zeros(adjusted[team].deals))
            row.ranked_on = sign * records[row.team].costs.mean + 0.0
    # Others abandoned every game of such a team, which must not cost it its rank.
    deserted = [row.team for row in sound.values() if not row.games and results.meta("complete")]
    last = [row.team for row in entrants.values() if row.quarantined]
    deserted = deserted if records or last else []
    by_name, ahead = {row.team: row for row in entrants.values()}, list[str]()
    for group in (Group(deserted), *groups(records), Group(last)):
        level = in_order([by_name[name] for name in group.teams], results.game)
        for row in level:
            row.rank, row.behind, row.unsure = len(ahead) + 1, [*ahead], row.team in group.unsure
            row.games_needed = group.unsure.get(row.team, group.deals_needed)
            if company and row.games_needed:
                row.tables_needed = company.tables_for(row.games_needed)
                row.games_needed = max(row.games_needed, sides.deal_count)
            row.tied_with = [other.team for other in level if other is not row]
        ahead += (row.team for row in level)
