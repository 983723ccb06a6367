"""Standings and the course's file as CSV, and the parts of other output."""

import csv
import json
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from hushroom.errors import InputError
from hushroom.match.record import Fault
from hushroom.results.overall import overall
from hushroom.results.reader import Results, Team
from hushroom.results.standings import standing_rows, standings
from hushroom.text import cell

_STANDING_COLUMNS = ("division", "rank", "team", "mean", "low", "high", "games", "faults")


def exclusion_json(team: Team) -> dict[str, str]:
    """The last line of a failure's output is usually the one that names the cause."""
    last_line = team.output.strip().rpartition("\n")[2].strip()[:300]
    return {
        "team": team.team,
        "reason": f"{team.exclusion} {last_line}".strip(),
        "output": team.output,
    }


def game_json(
    outcome: str, scores: Sequence[float | None], faults: Iterable[Fault]
) -> dict[str, Any]:
    listed = [
        {"seat": fault.seat, "kind": fault.kind, "message": fault.message, "turn": fault.turn}
        for fault in faults
    ]
    return {"outcome": outcome, "scores": scores, "faults": listed}


def write_standings(results: Results, file: IO[str]) -> None:
    """The overall rank is a last column, since a reader expects a division in every row."""
    tables = standings(results)
    rows = [*map(_with_measures, standing_rows(results.game, tables))]
    ranks = {row.team: row.rank for row in overall(results, tables).rows}
    columns = [*dict.fromkeys(chain(_STANDING_COLUMNS, *rows)), "overall"]
    flat = (
        {**row, "tied_with": "; ".join(row["tied_with"]), "overall": ranks.get(row["team"])}
        for row in rows
    )
    write_csv(file, columns, ([row.get(column) for column in columns] for row in flat))


def _with_measures(row: dict[str, Any]) -> dict[str, Any]:
    measures, taken = row.pop("measures", {}), {*row, "overall"}
    return row | {f"measure_{k}" if k in taken else k: value for k, value in measures.items()}


def write_course_file(results: Results, file: IO[str]) -> None:
    course = results.game.course
    if course is None or not course.results_header:
        raise InputError(f"The course has no results file for {results.game.title}. Use --games.")
    query = """
        SELECT batch, deal, seats FROM games
        JOIN batches ON batches.id = batch JOIN moves ON game = games.id
        WHERE current ORDER BY games.id
    """
    rows = (
        course.results_row(results.batch(batch).lineup, json.loads(seats)["scores"], deal)
        for batch, deal, seats in results.connection.execute(query)
    )
    write_csv(file, course.results_header, rows)


def write_csv(file: IO[str], header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows(map(cell, row) for row in chain([header], rows))
