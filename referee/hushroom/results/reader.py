"""Reading a results file."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from hushroom.errors import InputError
from hushroom.games import File, Game, Lineup
from hushroom.games.files import STORED_AS, reference, shown
from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.match.match import Setup
from hushroom.match.record import (
    EXTERNAL,
    HUMAN,
    HUMAN_AND_BOT,
    IN_PROCESS,
    Fault,
    GameRecord,
    Loss,
    Thinking,
)
from hushroom.match.replay import Recording
from hushroom.results.database import connect_to_read

FILE_PREFIX = "file-"


class Team(NamedTuple):
    team: str
    role: str = "entrant"
    bot: str | None = None
    label: str = ""
    source: str = ""
    exclusion: str | None = None
    output: str = ""


class StoredDivision(NamedTuple):
    name: str
    title: str
    labels: dict[str, Any]
    ranked: bool
    quarantined: list[str]


class StoredBatch(NamedTuple):
    id: int
    current: bool
    division: str
    lineup: Lineup
    bots: list[str]
    """For each side, its bot's hash, or a word such as `external` or `human`."""
    isolation: str
    clock: str


@dataclass(frozen=True)
class StoredGame:
    id: int
    batch: StoredBatch
    record: GameRecord

    @property
    def lineup(self) -> Lineup:
        return self.batch.lineup


class StoredLog(NamedTuple):
    batch: int
    deal: int
    seat: int
    text: str


class Results:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.batch = lru_cache(maxsize=64)(self._batch)
        self._file = lru_cache(maxsize=16)(self._read_file)

    def meta(self, key: str, default: Any = None) -> Any:
        row = self.connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    @cached_property
    def game(self) -> Game:
        return find_game(self.meta("game"))

    @cached_property
    def seed(self) -> str:
        return str(self.meta("seed"))

    @cached_property
    def conditions(self) -> Conditions:
        settings = self.meta("settings")
        names = [field.name for field in fields(Conditions)]
        return Conditions(**{name: settings[name] for name in names if name in settings})

    def isolation(self) -> str:
        """The weakest that any game which still counts was played with."""
        found = self._distinct("isolation") or {self.meta("isolation", "process")}
        return next((name for name in ("none", "process") if name in found), "sandbox")

    def clock(self) -> str:
        found = self._distinct("clock")
        return next((name for name in ("none", "wall") if name in found), "fair")

    def teams(self) -> list[Team]:
        return [Team(*row) for row in self.connection.execute("SELECT * FROM teams ORDER BY team")]

    def divisions(self) -> list[StoredDivision]:
        query = "SELECT name, title, labels, ranked, quarantined FROM divisions ORDER BY position"
        read = partial(json.loads, object_hook=shown)
        return [
            StoredDivision(name, title, read(labels), bool(ranked), read(quarantined))
            for name, title, labels, ranked, quarantined in self.connection.execute(query)
        ]

    def bots(self) -> set[str]:
        """The hashes of all the code that it holds."""
        rows = self.connection.execute("SELECT hash FROM bots")
        return {bot for (bot,) in rows if not bot.startswith(FILE_PREFIX)}

    def last_deal(self) -> int:
        return int(self.connection.execute("SELECT max(deal) FROM games").fetchone()[0] or 0)

    def archive(self, bot: str) -> bytes:
        query = "SELECT rowid FROM bots WHERE hash = ?"
        if not (row := self.connection.execute(query, (bot,)).fetchone()):
            raise InputError(f"The results file is damaged: it lacks the code of bot {bot}.")
        with self.connection.blobopen("bots", "archive", row[0], readonly=True) as blob:
            return blob.read()  # a query would hold it twice

    def game_count(self) -> int:
        query = "SELECT count(*) FROM games JOIN batches ON batches.id = batch WHERE current"
        return int(self.connection.execute(query).fetchone()[0])

    def game_ids(self, team: str | None = None, *, superseded: bool = False) -> Iterator[int]:
        """In the order of play. With a team, only the games that it had a seat in."""
        query = """
            SELECT games.id FROM games JOIN batches ON batches.id = batch
            WHERE (current OR :superseded) AND (:team IS NULL OR EXISTS
                (SELECT 1 FROM sides WHERE game = games.id AND team = :team))
            ORDER BY games.id
        """
        rows = self.connection.execute(query, {"team": team, "superseded": superseded})
        return (game_id for (game_id,) in rows)

    def stored_game(self, game_id: int) -> StoredGame:
        execute = self.connection.execute
        query = (
            "SELECT batch, deal, outcome, seats, steps, times FROM games JOIN moves ON game = id"
        )
        row = execute(f"{query} WHERE id = ?", (min(max(game_id, 0), 2**62),)).fetchone()
        if row is None:
            (last,) = execute("SELECT max(id) FROM games").fetchone()
            held = f"Its games are numbered from 1 to {last}." if last else "It holds none yet."
            if 0 < game_id < (last or 0):
                held = "That one has yet to be played."
            raise InputError(f"The results file has no game {game_id}. {held}")
        batch, deal, outcome, seats_json, steps, times = row
        seats = json.loads(seats_json)
        faults = "SELECT step, turn, seat, kind, message FROM faults WHERE game = ?"
        thinking = "SELECT decisions, total_us, slowest_us FROM sides WHERE game = ? ORDER BY side"
        record = GameRecord(
            deal,
            outcome,
            seats["scores"],
            [Fault(*fault) for fault in execute(f"{faults} ORDER BY step, seat", (game_id,))],
            [Loss(*loss) for loss in seats["losses"]],
            seats["benched"],
            seats["first_ids"],
            [Thinking(*side) for side in execute(thinking, (game_id,))],
            steps,
            times,
            seats.get("measures", {}),
        )
        return StoredGame(game_id, self.batch(batch), record)

    def chosen_game(self, number: int | None) -> StoredGame:
        """By default, the first."""
        return self.stored_game(next(self.game_ids(), 1) if number is None else number)

    def chosen_seat(self, game: StoredGame, written: str) -> int:
        count = len(game.lineup.sides)
        seats = seats_named(self.game, range(count), written)
        if len(seats) != 1:
            raise InputError(f"There is no seat {written!r}. Give one from 0 to {count - 1}.")
        return seats[0]

    def games_of(self, key: str) -> list[int]:
        """One batch's games, if it is stored."""
        query = "SELECT games.id FROM games JOIN batches ON batches.id = batch WHERE key = ?"
        return sorted(number for (number,) in self.connection.execute(query, (key,)))

    def games_before(self, game: StoredGame) -> list[int]:
        """Those of its batch, in the order of play."""
        query = "SELECT id FROM games WHERE batch = ? AND id < ? ORDER BY id"
        return [each for (each,) in self.connection.execute(query, (game.batch.id, game.id))]

    def change_of_version(self) -> str | None:
        """An earlier release did not note the game's version."""
        then, now = self._game_version, str(self.game.version)
        return None if then in (None, now) else f"its version was {then} and is now {now}"

    def refuse_other_version(self) -> None:
        if change := self.change_of_version():
            raise InputError(
                f"{self.game.title} has changed since these games were played: {change}. To replay "
                "them, install the game as it was. `standings` works with any version."
            )

    @cached_property
    def _game_version(self) -> str | None:
        return None if (version := self.meta("game_version")) is None else str(version)

    def recording(self, game: StoredGame) -> Recording:
        self.refuse_other_version()
        clockless = {IN_PROCESS, HUMAN} | ({EXTERNAL} if not self._external_clock else set())
        sides = game.lineup.sides
        unclocked = {seat for seat, side in enumerate(sides) if game.batch.bots[side] in clockless}
        unclocked |= {
            sides.index(s) for s, bot in enumerate(game.batch.bots) if bot == HUMAN_AND_BOT
        }
        setup = Setup(self.game.name, game.lineup, self.seed, self.conditions)
        return Recording(setup, game.record, unclocked)

    @cached_property
    def _external_clock(self) -> bool:
        return bool(self.meta("settings").get("external_clock"))

    def logs(self, team: str) -> Iterator[StoredLog]:
        query = "SELECT batch, deal, seat, text FROM logs WHERE team = ? ORDER BY batch, deal, seat"
        for batch, deal, seat, text in self.connection.execute(query, (team,)):
            yield StoredLog(batch, deal, seat, zlib.decompress(text).decode())

    def logs_of_game(self, game: StoredGame) -> Iterator[StoredLog]:
        """Of the processes that played it. Each log spans its process's life."""
        query = "SELECT deal, seats FROM games JOIN moves ON game = id WHERE batch = ? AND id <= ?"
        launched_for: dict[int, int] = {}
        for deal, seats in self.connection.execute(
            f"{query} ORDER BY id", (game.batch.id, game.id)
        ):
            ids = json.loads(seats)["first_ids"]
            launched_for |= {seat: deal for seat, first in enumerate(ids) if first <= 1}
        query = "SELECT batch, deal, seat, text FROM logs WHERE batch = ? ORDER BY seat"
        for batch, deal, seat, text in self.connection.execute(query, (game.batch.id,)):
            if launched_for.get(seat) == deal:
                yield StoredLog(batch, deal, seat, zlib.decompress(text).decode())

    def _batch(self, batch_id: int) -> StoredBatch:
        columns = "current, division, teams, sides, options, bots, isolation, clock"
        query = f"SELECT {columns} FROM batches WHERE id = ?"
        current, division, *packed, isolation, clock = self.connection.execute(
            query, (batch_id,)
        ).fetchone()
        teams, sides, options, bots = (json.loads(x, object_hook=self._revived) for x in packed)
        lineup = Lineup(tuple(teams), tuple(sides), options)
        return StoredBatch(batch_id, bool(current), division, lineup, bots, isolation, clock)

    def _revived(self, value: dict[str, Any]) -> Any:
        return self._file(value[STORED_AS], value["sha256"]) if STORED_AS in value else value

    def _read_file(self, name: str, digest: str) -> File:
        query = "SELECT archive FROM bots WHERE hash = ?"
        row = self.connection.execute(query, (FILE_PREFIX + digest,)).fetchone()
        if not row or reference(file := File(name, row[0]))["sha256"] != digest:
            raise InputError(f"The results file is damaged: it lacks {name} as it was played.")
        return file

    def _distinct(self, column: str) -> set[str]:
        query = f"SELECT DISTINCT {column} FROM batches WHERE current"
        return {value for (value,) in self.connection.execute(query)}


def seats_named(game: Game, seats: Iterable[int], written: str) -> list[int]:
    """By its number, its name, or the start of its name."""
    names, wanted = {seat: game.seat_name(seat).lower() for seat in seats}, written.lower()
    whole = [seat for seat, name in names.items() if wanted in (str(seat), name)]
    return whole or [seat for seat, name in names.items() if name.startswith(wanted)]


@contextmanager
def open_results(path: Path) -> Iterator[Results]:
    with connect_to_read(path) as connection:
        yield Results(connection)
