"""Writing a results file. A batch is stored whole or not at all."""

import json
import shutil
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from hushroom.games import Division, File, Lineup
from hushroom.games.chance import commitment
from hushroom.games.files import reference
from hushroom.games.registry import find_game
from hushroom.match.record import GameRecord, Played, side_scores
from hushroom.results import database
from hushroom.results.reader import FILE_PREFIX, Results, Team

_MOST_GAMES = 2**62


class BatchPlan(NamedTuple):
    """A batch's place in a results file."""

    key: str
    division: str
    lineup: Lineup
    bots: Sequence[str]
    counted: Collection[str]
    """The teams whose standing it goes into."""
    deals: range
    listed_as: tuple[str, ...] = ()
    """Batches on the same deals are numbered in this order, whichever is played first."""


class FreeNumbers:
    """For games. A run that was stopped leaves gaps, which the next fills in the same order."""

    def __init__(self, gaps: list[range]) -> None:
        self._gaps = gaps

    def take(self, count: int) -> int:
        """Returns the first of so many in a row."""
        index, gap = next((i, gap) for i, gap in enumerate(self._gaps) if len(gap) >= count)
        self._gaps[index : index + 1] = [gap[count:]] if gap[count:] else []
        return gap.start


class Store(Results):
    @property
    def is_new(self) -> bool:
        return database.is_empty(self.connection)

    def begin(self, kind: str, game: str, seed: str, settings: Mapping[str, Any]) -> None:
        database.create(self.connection)
        self.note(
            kind=kind,
            game=game,
            game_version=find_game(game).version,
            seed=seed,
            commitment=commitment(seed),
            settings=settings,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            hushroom=version("hushroom"),
        )

    def note(self, **facts: Any) -> None:
        with self.connection:
            self._note(**facts)

    def _note(self, **facts: Any) -> None:
        rows = [(key, self._json(value)) for key, value in facts.items()]
        self.connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def _json(self, value: Any) -> str:
        """Any file in it is stored, once."""
        return json.dumps(value, default=self._add_file)

    def _add_file(self, file: File) -> dict[str, str]:
        found = reference(file)
        row = FILE_PREFIX + found["sha256"], file.data
        self.connection.execute("INSERT OR IGNORE INTO bots VALUES (?, ?)", row)
        return found

    def set_field(
        self,
        teams: Iterable[Team],
        archives: Mapping[str, Path],
        divisions: Sequence[Division],
        keys: Iterable[str] | None = None,
    ) -> None:
        """Say who plays now. Stored batches that `keys` leaves out are kept, as superseded."""
        database.allow_readers(self.connection)
        execute = self.connection.execute
        with self.connection:
            execute("DELETE FROM teams")
            self.connection.executemany("INSERT INTO teams VALUES (?, ?, ?, ?, ?, ?, ?)", teams)
            for bot in archives.keys() - self.bots():
                self._add_bot(bot, archives[bot])
            quarantined = dict(execute("SELECT name, quarantined FROM divisions"))
            execute("DELETE FROM divisions")
            for position, each in enumerate(divisions):
                row = each.name, position, each.title, self._json(each.labels), not each.whole_field
                known = quarantined.get(each.name, "[]")
                execute("INSERT INTO divisions VALUES (?, ?, ?, ?, ?, ?)", (*row, known))
            if keys is not None:
                execute("UPDATE batches SET current = 0")
                revive = "UPDATE batches SET current = 1 WHERE key = ?"
                self.connection.executemany(revive, ((key,) for key in keys))
            self._keep_verdicts(self.meta("audit", {}).get("teams", []))

    def _add_bot(self, bot: str, file: Path) -> None:
        """In pieces, since SQLite would hold several copies of a whole archive."""
        row = bot, file.stat().st_size
        added = self.connection.execute("INSERT INTO bots VALUES (?, zeroblob(?))", row).lastrowid
        with (
            self.connection.blobopen("bots", "archive", added or 0) as blob,
            file.open("rb") as archive,
        ):
            shutil.copyfileobj(archive, blob)

    def set_verdicts(self, verdicts: Sequence[Mapping[str, Any]]) -> None:
        """Each names its `team` and `bot`. Other teams keep the verdicts that they have."""
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            earlier = self.meta("audit", {}).get("teams", [])
            self._keep_verdicts({each["team"]: each for each in (*earlier, *verdicts)}.values())

    def _keep_verdicts(self, verdicts: Iterable[Mapping[str, Any]]) -> None:
        """A verdict is about one submission, and does not outlive it."""
        bots = {(team.team, team.bot) for team in self.teams()}
        kept = [each for each in verdicts if (each["team"], each.get("bot")) in bots]
        self.connection.execute("DELETE FROM meta WHERE key = 'audit'")
        if kept:
            audit = json.dumps({"teams": kept})
            self.connection.execute("INSERT INTO meta VALUES ('audit', ?)", (audit,))

    def set_quarantined(self, division: str, teams: Iterable[str]) -> None:
        query = "UPDATE divisions SET quarantined = ? WHERE name = ?"
        with self.connection:
            self.connection.execute(query, (json.dumps(sorted(teams)), division))

    def free_numbers(self) -> FreeNumbers:
        query = """
            SELECT id + 1, (SELECT min(id) FROM games WHERE id > used.id)
            FROM (SELECT 0 AS id UNION ALL SELECT id FROM games) AS used
            WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = used.id + 1) ORDER BY 1
        """
        rows = self.connection.execute(query)
        return FreeNumbers([range(first, stop or _MOST_GAMES) for first, stop in rows])

    def add(self, plan: BatchPlan, played: Played, first_number: int | None = None) -> None:
        """It replaces a batch with the same key. By default its games take the next numbers."""
        first_number = first_number or self.free_numbers().take(len(played.games))
        lineup = plan.lineup
        with self.connection:
            packed = map(self._json, (lineup.teams, plan.bots, lineup.sides, lineup.options))
            if measures := {name for record in played.games for name in record.measures}:
                self._note(measures=sorted({*measures, *self.meta("measures", ())}))
            query = "SELECT id FROM batches WHERE key = ?"
            replaced = self.connection.execute(query, (plan.key,)).fetchone()
            batch = replaced[0] if replaced else first_number  # so no order of ending shows
            if replaced:
                self._remove(batch)
            self.connection.execute(
                "INSERT INTO batches VALUES (?, ?, 1, ?, ?, ?, ?, ?, ?, ?)",
                (batch, plan.key, plan.division, *packed, played.isolation, played.clock),
            )
            for number, record in enumerate(played.games, first_number):
                self._add_game(number, batch, plan, record)
            self.connection.executemany(
                "INSERT INTO logs VALUES (?, ?, ?, ?, ?)",
                (
                    (batch, deal, seat, lineup.team_at(seat), zlib.compress(text.encode()))
                    for seat, deal, text in played.logs
                ),
            )

    def remove_batches_after(self, deal: int) -> None:
        query = "SELECT batch FROM games GROUP BY batch HAVING min(deal) > ?"
        with self.connection:
            for (batch,) in self.connection.execute(query, (deal,)).fetchall():
                self._remove(batch)

    def _remove(self, batch: int) -> None:
        execute, games = self.connection.execute, "SELECT id FROM games WHERE batch = ?"
        for table in ("sides", "moves", "faults"):
            execute(f"DELETE FROM {table} WHERE game IN ({games})", (batch,))
        for team in self.batch(batch).lineup.teams:  # its index begins with the team
            execute("DELETE FROM logs WHERE team = ? AND batch = ?", (team, batch))
        execute("DELETE FROM games WHERE batch = ?", (batch,))
        execute("DELETE FROM batches WHERE id = ?", (batch,))

    def _add_game(self, game: int, batch: int, plan: BatchPlan, record: GameRecord) -> None:
        connection, lineup = self.connection, plan.lineup
        row = game, batch, record.deal, record.outcome
        connection.execute("INSERT INTO games VALUES (?, ?, ?, ?)", row)
        seats = {key: getattr(record, key) for key in ("scores", "first_ids", "losses", "benched")}
        seats |= {"measures": record.measures} if record.measures else {}
        connection.execute(
            "INSERT INTO moves VALUES (?, ?, ?, ?)",
            (
                game,
                json.dumps(seats, separators=(",", ":")),
                record.packed_moves,
                record.packed_times,
            ),
        )
        faults = [lineup.sides[fault.seat] for fault in record.faults]
        benched = {lineup.sides[seat] for seat in record.benched}
        for side, (team, score) in enumerate(side_scores(lineup, record.scores).items()):
            facts = team in plan.counted, side in benched, faults.count(side)
            connection.execute(
                "INSERT INTO sides VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (game, side, team, score, *facts, *record.thinking[side]),
            )
        for step, turn, seat, kind, message in record.faults:
            connection.execute(
                "INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?)",
                (game, step, seat, turn, lineup.team_at(seat), kind, message),
            )


@contextmanager
def open_store(path: Path | None) -> Iterator[Store]:
    """Without a path, what is stored is gone when it is closed."""
    with database.connect_to_write(path) if path else closing(sqlite3.connect("")) as connection:
        yield Store(connection)


@contextmanager
def open_to_annotate(path: Path) -> Iterator[Store]:
    with database.connect_to_annotate(path) as connection:
        yield Store(connection)
