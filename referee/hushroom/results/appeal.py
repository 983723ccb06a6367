"""What one team may be given of a competition: its own faults, logs and games."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TextIO

from hushroom.errors import InputError
from hushroom.results.counting import left_out
from hushroom.results.diary import add_diaries
from hushroom.results.export import write_csv
from hushroom.results.narration import as_seen_by
from hushroom.results.reader import Results, Team
from hushroom.results.standings import standing_rows, standings
from hushroom.text import printable
from hushroom.userfiles import suggestion

_GUIDE = """\
Team: {team}
Game: {game}
Submission: {source}, SHA-256 {bot}
Commitment to the seed: {commitment}

standings.csv  your rows of the standings
games.csv      every game that you had a seat in
faults.csv     each of your faults, in words
logs/          what your bot printed, by batch, first deal and seat
games/         each game as your own seats saw it
debug/         the same, for: hushroom debug THIS.zip NUMBER ./yourbot
"""


def find_team(results: Results, name: str) -> Team:
    teams = {team.team: team for team in results.teams()}
    if name not in teams:
        raise InputError(f"The results have no team {name!r}. {suggestion(name, teams)}")
    return teams[name]


def pack_appeal(results: Results, team: Team, file: IO[bytes]) -> None:
    """A zip with no seed, and no other team's code, logs, faults or hidden information."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as pack:
        facts = {"game": results.game.title, "commitment": results.meta("commitment")}
        guide = _GUIDE.format(**team._asdict(), **facts)
        if team.exclusion:
            guide += f"\nThe team was excluded. {team.exclusion}\n{team.output}\n"
        pack.writestr("README.txt", printable(guide))
        _pack_tables(results, team.team, pack)
        for batch, deal, seat, text in results.logs(team.team):
            if results.batch(batch).current:
                pack.writestr(f"logs/batch-{batch}-deal-{deal}-seat-{seat}.txt", printable(text))
        for game in map(results.stored_game, results.game_ids(team.team)):
            with _text_entry(pack, f"games/game-{game.id}.txt") as entry:
                for seat in game.lineup.seats_of(team.team):
                    entry.writelines(f"{line}\n" for line in as_seen_by(results, game, seat))
                    entry.write("\n")
            add_diaries(pack, results, game, team.team)


def _pack_tables(results: Results, team: str, pack: zipfile.ZipFile) -> None:
    rows = [row for row in standing_rows(results.game, standings(results)) if row["team"] == team]
    with _text_entry(pack, "standings.csv") as entry:
        columns = ["division", "rank", "mean", "low", "high", "games", "faults", "quarantined"]
        columns += "ranked_on", "left_out"
        write_csv(entry, columns, ([row[column] for column in columns] for row in rows))
    unfair = set(left_out(results))
    results.connection.create_function("left_out", 2, lambda *side: side in unfair)
    queries = {
        "games.csv": """
            SELECT game, batch, division, deal, outcome, score,
                counted AND NOT left_out(game, team) AS counted, faults, slowest_us
            FROM current_sides WHERE team = ? ORDER BY game""",
        "faults.csv": """
            SELECT game, deal, seat, turn, kind, message FROM faults
            JOIN games ON games.id = game JOIN batches ON batches.id = batch
            WHERE current AND team = ? ORDER BY game, step, seat""",
    }
    for name, query in queries.items():
        cursor = results.connection.execute(query, (team,))
        with _text_entry(pack, name) as entry:
            write_csv(entry, [column[0] for column in cursor.description], cursor)


@contextmanager
def _text_entry(pack: zipfile.ZipFile, name: str) -> Iterator[TextIO]:
    with io.TextIOWrapper(pack.open(name, "w", force_zip64=True), "utf-8", newline="") as entry:
        yield entry
