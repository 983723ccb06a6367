"""Games and decisions as tidy rows that a class may be given: they hold no seed and no code."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain, islice
from typing import IO, Any

from hushroom.errors import InputError
from hushroom.games.files import shown
from hushroom.match.record import side_scores
from hushroom.match.replay import Replay
from hushroom.results.counting import left_out
from hushroom.results.export import write_csv
from hushroom.results.reader import Results
from hushroom_protocol.codec import copy_of

Row = Mapping[str, Any]
_VERSION_LENGTH = 12
_ROWS_FOR_THE_HEADER = 1000


def game_rows(results: Results, *, superseded: bool = False) -> Iterator[Row]:
    """One for each team in each game."""
    query = """
        SELECT batch, seats, game, division, deal, outcome, side, team, score, faults, counted,
            current, decisions, total_us / 1000.0 AS total_ms, slowest_us / 1000.0 AS slowest_ms,
            clock
        FROM games JOIN batches ON batches.id = batch JOIN sides ON game = games.id
            JOIN moves USING (game)
        WHERE current OR ? ORDER BY game, side
    """
    conditions = _conditions(results)
    every_options = results.connection.execute("SELECT DISTINCT options FROM batches")
    blank = {name: None for (options,) in every_options for name in json.loads(options)}
    swept, measures = results.meta("swept", {}), results.meta("measures", ())
    blank |= {name: None for each in swept.values() for name in each["values"]}
    cursor = results.connection.execute(query, (superseded,))
    columns = [column[0] for column in cursor.description[2:]]
    unfair = set(left_out(results))
    for batch_id, seats, *values in cursor:
        batch, row = results.batch(batch_id), dict(zip(columns, values, strict=True))
        row["counted"] &= (row["game"], row["team"]) not in unfair
        row["version"] = batch.bots[row["side"]][:_VERSION_LENGTH]
        of_sweep = swept.get(batch.division, {}).get("values", {})
        for name, value in (blank | of_sweep | {**batch.lineup.options} | conditions).items():
            row[f"setting_{name}" if name in row else name] = shown(value)
        of_seats, own = json.loads(seats), batch.lineup.seats_of(row["team"])
        row["seat_scores"] = [of_seats["scores"][seat] for seat in own]
        for name in measures:
            found = of_seats.get("measures", {}).get(name)
            value = side_scores(batch.lineup, found)[row["team"]] if found else None
            row[f"measure_{name}" if name in row else name] = value
        yield row


def move_rows(results: Results, *, superseded: bool = False) -> Iterator[Row]:
    """One for each request. A view is the game's part of a message, so it has no seat's seed."""
    for game in map(results.stored_game, results.game_ids(superseded=superseded)):
        replay, lineup = Replay(results.recording(game)), game.lineup
        state = replay.state
        starts = {seat: copy_of(state.start_view(seat)) for seat in replay.seats}
        for step in replay.steps():
            for seat in step.answers:
                saw = starts[seat] | copy_of(state.act_view(seat))
                yield {
                    "game": game.id,
                    "division": game.batch.division,
                    "deal": game.record.deal,
                    "turn": state.turn,
                    "seat": seat,
                    "side": lineup.sides[seat],
                    "team": lineup.team_at(seat),
                    "ask": saw.pop("ask", None),
                    "move": step.moves[seat],
                    "fault": step.faults[seat].kind if seat in step.faults else None,
                    "ms": step.time_us(seat) / 1000,
                    **{f"saw_{key}": value for key, value in saw.items()},
                }


def write_rows(rows: Iterator[Row], file: IO[str]) -> None:
    """As CSV, in which a list is JSON. The first rows say what the columns are."""
    first = [*islice(rows, _ROWS_FOR_THE_HEADER)]
    columns = dict.fromkeys(chain(*first))

    def cells(row: Row) -> Iterator[object]:
        if late := row.keys() - columns.keys():
            raise InputError(
                f"Only later rows have `{min(late)}`, which CSV cannot do. Add --json."
            )
        values = map(row.get, columns)
        return (json.dumps(each) if isinstance(each, list | dict) else each for each in values)

    if first:
        write_csv(file, columns, map(cells, chain(first, rows)))


def write_rows_json(game: str, key: str, rows: Iterable[Row], file: IO[str]) -> None:
    """A row at a time, so that a large file's rows are never all in memory."""
    file.write(f'{{"game": {json.dumps(game)}, "{key}": [')
    for index, row in enumerate(rows):
        file.write(("," if index else "") + "\n" + json.dumps(row))
    file.write("\n]}\n")


def _conditions(results: Results) -> dict[str, Any]:
    """A limit that the file's release did not have is left empty."""
    stored = results.meta("settings")
    values = asdict(results.conditions) | {"game_time": results.conditions.game_seconds}
    return {name: value if name in stored else None for name, value in values.items()}
