"""Writing a results file. A batch is stored whole or not at all."""

import json
import shutil
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from hushroom.games import Division, Lineup
from hushroom.games.chance import commitment
from hushroom.match.record import GameRecord
from hushroom.results import database
from hushroom.results.reader import Results, Team
from hushroom.running.jobs import Played
from hushroom.running.quarantine import COSTLY_KINDS, Strikes
from hushroom.submissions.snapshot import Snapshot


class BatchPlan(NamedTuple):
    """A batch's place in a results file."""

    key: str
    division: str
    lineup: Lineup
    bots: Sequence[str]
    counted: Collection[str]
    """The teams whose standing it goes into."""
    deals: range


class Store(Results):
    @property
    def is_new(self) -> bool:
        return database.is_empty(self.connection)

    def begin(self, kind: str, game: str, seed: str, settings: Mapping[str, Any]) -> None:
        database.create(self.connection)
        self.note(
            kind=kind,
            game=game,
            seed=seed,
            commitment=commitment(seed),
            settings=settings,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            hushroom=version("hushroom"),
        )

    def note(self, **facts: Any) -> None:
        rows = [(key, json.dumps(value)) for key, value in facts.items()]
        with self.connection:
            self.connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def set_field(
        self,
        teams: Iterable[Team],
        snapshots: Iterable[Snapshot],
        divisions: Sequence[Division],
        keys: Iterable[str],
    ) -> None:
        """Say who plays now. Stored batches whose keys are not listed are kept, as superseded."""
        database.allow_readers(self.connection)
        execute = self.connection.execute
        with self.connection:
            execute("DELETE FROM teams")
            self.connection.executemany("INSERT INTO teams VALUES (?, ?, ?, ?, ?, ?, ?)", teams)
            for snapshot in snapshots:
                if not execute("SELECT 1 FROM bots WHERE hash = ?", (snapshot.hash,)).fetchone():
                    self._add_bot(snapshot)
            quarantined = dict(execute("SELECT name, quarantined FROM divisions"))
            execute("DELETE FROM divisions")
            for position, each in enumerate(divisions):
                row = each.name, position, each.title, json.dumps(each.labels), not each.whole_field
                known = quarantined.get(each.name, "[]")
                execute("INSERT INTO divisions VALUES (?, ?, ?, ?, ?, ?)", (*row, known))
            execute("UPDATE batches SET current = 0")
            revive = "UPDATE batches SET current = 1 WHERE key = ?"
            self.connection.executemany(revive, ((key,) for key in keys))
            self._keep_verdicts(self.meta("audit", {}).get("teams", []))

    def _add_bot(self, snapshot: Snapshot) -> None:
        """In pieces, since SQLite would hold several copies of a whole archive."""
        row = snapshot.hash, snapshot.archive.stat().st_size
        added = self.connection.execute("INSERT INTO bots VALUES (?, zeroblob(?))", row).lastrowid
        with (
            self.connection.blobopen("bots", "archive", added or 0) as blob,
            snapshot.archive.open("rb") as archive,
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

    def add(self, plan: BatchPlan, played: Played) -> None:
        lineup = plan.lineup
        packed = map(json.dumps, (lineup.teams, plan.bots, lineup.sides, lineup.options))
        with self.connection:
            batch = self.connection.execute(
                "INSERT INTO batches VALUES (NULL, ?, 1, ?, ?, ?, ?, ?, ?, ?)",
                (plan.key, plan.division, *packed, played.isolation, played.clock),
            ).lastrowid
            for record in played.games:
                self._add_game(batch, plan, record)
            self.connection.executemany(
                "INSERT INTO logs VALUES (?, ?, ?, ?, ?)",
                (
                    (batch, deal, seat, lineup.team_at(seat), zlib.compress(text.encode()))
                    for seat, deal, text in played.logs
                ),
            )

    def _add_game(self, batch: int | None, plan: BatchPlan, record: GameRecord) -> None:
        connection, lineup = self.connection, plan.lineup
        game = connection.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?)", (batch, record.deal, record.outcome)
        ).lastrowid
        seats = {key: getattr(record, key) for key in ("scores", "first_ids", "losses", "benched")}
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


def stored_keys(results: Results) -> set[str]:
    return {key for (key,) in results.connection.execute("SELECT key FROM batches")}


def count_strikes(results: Results, plan: BatchPlan, strikes: Strikes) -> None:
    """Add a stored batch to the count, as if it had just been played."""
    games = "SELECT games.id FROM games JOIN batches ON batches.id = batch WHERE key = ?"
    execute = results.connection.execute
    costly: dict[int, Counter[str]] = defaultdict(Counter)
    for game, team, kind in execute(
        f"SELECT game, team, kind FROM faults WHERE game IN ({games})", (plan.key,)
    ):
        costly[game][team] += kind in COSTLY_KINDS
    benched = defaultdict(list)
    for game, team in execute(
        f"SELECT game, team FROM sides WHERE benched AND game IN ({games})", (plan.key,)
    ):
        benched[game].append(team)
    for (game,) in execute(f"{games} ORDER BY games.id", (plan.key,)):
        strikes.add(plan.lineup.teams, costly.get(game, {}), benched.get(game, ()))


def side_scores(lineup: Lineup, scores: Sequence[float | None]) -> dict[str, float | None]:
    """Each team's score in one game: the mean of its seats', which are usually all the same."""
    of_side: list[list[float]] = [[] for _ in lineup.teams]
    for side, score in zip(lineup.sides, scores, strict=True):
        if score is not None:
            of_side[side].append(score)
    return {
        team: fmean(own) if own else None for team, own in zip(lineup.teams, of_side, strict=True)
    }


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    with database.connect_to_write(path) as connection:
        yield Store(connection)
