"""Questions that the audit and the report ask of the current games."""

from collections.abc import Iterator, Sequence
from typing import Any

from hushroom.results.reader import Results


def side_rows(results: Results, columns: Sequence[str]) -> Iterator[Any]:
    """For each team in each game: its name, the division, and these columns of `sides`."""
    query = f"SELECT team, division, {', '.join(columns)} FROM current_sides"
    return results.connection.execute(query)


def team_scores(results: Results, game: int) -> dict[str, float | None]:
    return dict(results.connection.execute("SELECT team, score FROM sides WHERE game = ?", (game,)))


def size_of(results: Results, game: int) -> tuple[int, int]:
    """Its seats, and its decisions."""
    query = "SELECT batch, total(decisions) FROM games JOIN sides ON game = id WHERE id = ?"
    batch, decisions = results.connection.execute(query, (game,)).fetchone()
    return len(results.batch(batch).lineup.sides), int(decisions)


def one_game_of_each_kind(results: Results) -> list[int]:
    """The first with each outcome, the first with each kind of fault, and each division's first."""
    query = """
        WITH played AS (
            SELECT games.id, outcome, division FROM games JOIN batches ON batches.id = batch
            WHERE current
        )
        SELECT min(id) FROM played GROUP BY outcome
        UNION ALL SELECT min(id) FROM played JOIN faults ON game = id GROUP BY kind
        UNION ALL SELECT min(id) FROM played GROUP BY division
    """
    return [game for (game,) in results.connection.execute(query)]


def batches_played_by(results: Results, team: str) -> list[int]:
    """Those in which it was launched."""
    query = "SELECT DISTINCT batch FROM current_sides WHERE team = ? AND NOT benched ORDER BY batch"
    return [batch for (batch,) in results.connection.execute(query, (team,))]


def thinking_in(results: Results, batch: int, team: str) -> Iterator[tuple[int, int, int]]:
    """Each game in which it was launched, with its decisions and their microseconds."""
    query = """
        SELECT game, decisions, total_us FROM games JOIN sides ON game = games.id
        WHERE batch = ? AND team = ? AND NOT benched ORDER BY game"""
    return results.connection.execute(query, (batch, team))


def commonest_faults(results: Results, of_a_kind: int) -> Iterator[Any]:
    """Each team's, by kind: how often a message was drawn, and where it first was."""
    query = """
        SELECT team, kind, message, times, game, turn, seat FROM (
            SELECT *, row_number() OVER (PARTITION BY team, kind ORDER BY times DESC, game, step) n
            FROM (
                SELECT team, kind, message, count(*) AS times, game, step, turn, seat,
                    min(game * 4294967296 + step)  -- SQLite takes the bare columns from this row
                FROM faults JOIN games ON games.id = game JOIN batches ON batches.id = batch
                WHERE current GROUP BY 1, 2, 3
            )
        ) WHERE n <= ? ORDER BY times DESC, game, step
    """
    return results.connection.execute(query, (of_a_kind,))
