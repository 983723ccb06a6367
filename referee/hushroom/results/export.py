"""Results as rows, for gradebooks and notebooks."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import IO, Any

from hushroom.errors import InputError
from hushroom.match.record import GameRecord
from hushroom.results.reader import Results
from hushroom.results.standings import excluded, standing_rows, standings
from hushroom.text import cell

Row = Mapping[str, Any]
_STANDING_COLUMNS = ("division", "rank", "team", "mean", "low", "high", "games", "faults")


def standings_json(results: Results) -> dict[str, Any]:
    return {
        "game": results.game.name,
        "isolation": results.isolation(),
        "clock": results.clock(),
        "commitment": results.meta("commitment"),
        "complete": results.meta("complete", False),
        "excluded": [exclusion_json(t.team, t.exclusion, t.output) for t in excluded(results)],
        "standings": standing_rows(results, standings(results)),
    }


def exclusion_json(team: str, reason: str | None, output: str) -> dict[str, str]:
    """The last line of a failure's output is usually the one that names the cause."""
    last_line = output.strip().rpartition("\n")[2].strip()[:300]
    return {"team": team, "reason": f"{reason} {last_line}".strip(), "output": output}


def game_json(record: GameRecord) -> dict[str, Any]:
    faults = [
        {"seat": fault.seat, "kind": fault.kind, "message": fault.message, "turn": fault.turn}
        for fault in record.faults
    ]
    return {"outcome": record.outcome, "scores": record.scores, "faults": faults}


def write_standings(results: Results, file: IO[str]) -> None:
    rows = standing_rows(results, standings(results))
    columns = [*dict.fromkeys(chain(_STANDING_COLUMNS, *rows))]
    flat = ({**row, "tied_with": "; ".join(row["tied_with"])} for row in rows)
    write_csv(file, columns, ([row.get(column) for column in columns] for row in flat))


def game_rows(results: Results, *, superseded: bool = False) -> Iterator[Row]:
    """One for each team in each game."""
    query = """
        SELECT game, division, deal, outcome, side, team, score, faults, counted, current
        FROM games JOIN batches ON batches.id = batch JOIN sides ON game = games.id
        WHERE current OR ? ORDER BY game, side
    """
    cursor = results.connection.execute(query, (superseded,))
    columns = [column[0] for column in cursor.description]
    return (dict(zip(columns, row, strict=True)) for row in cursor)


def write_games(rows: Iterator[Row], file: IO[str]) -> None:
    if first := next(rows, None):
        write_csv(file, first, (row.values() for row in chain([first], rows)))


def write_games_json(results: Results, rows: Iterable[Row], file: IO[str]) -> None:
    """A row at a time, so that a large file needs no more memory than a small one."""
    file.write(f'{{"game": {json.dumps(results.game.name)}, "games": [')
    for index, row in enumerate(rows):
        file.write(("," if index else "") + "\n" + json.dumps(row))
    file.write("\n]}\n")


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
