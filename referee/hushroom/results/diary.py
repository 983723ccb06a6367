"""One seat's side of one game, which an appeal holds so that `debug` needs no results file."""

import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from hushroom.errors import InputError
from hushroom.results.reader import Results, StoredGame

_FOLDER = "debug/"


class Entry(NamedTuple):
    message: dict[str, Any]
    move: Any = None
    fault: str | None = None
    """For an `act`, one of these two."""


@dataclass(frozen=True)
class Diary:
    game: str
    number: int
    deal: int
    seat: int
    label: str
    conditions: dict[str, Any]
    previous: int | None
    """The game that the same process had just played."""
    entries: list[Entry]


_DIARY = TypeAdapter(Diary)


def add_diaries(pack: zipfile.ZipFile, results: Results, game: StoredGame, team: str) -> None:
    recording, record = results.recording(game), game.record
    faults = {(fault.step, fault.seat): fault.message for fault in record.faults}
    entries: dict[int, list[Entry]] = {}
    for seat, (message, step, move) in recording.transcripts(game.lineup.seats_of(team)):
        fault = faults.get((step or 0, seat)) if message["type"] == "act" else None
        entries.setdefault(seat, []).append(Entry(message, None if fault else move, fault))
    for seat, own in entries.items():
        previous = results.games_before(game)[-1] if record.first_ids[seat] > 1 else None
        facts = results.game.name, game.id, record.deal, seat, recording.setup.label(seat)
        diary = Diary(*facts, asdict(results.conditions), previous, own)
        pack.writestr(f"{_FOLDER}{game.id}/{seat}.json", _DIARY.dump_json(diary))


class Diaries:
    def __init__(self, file: Path) -> None:
        self._file = file
        self.seats: dict[int, list[int]] = {}
        """By the games' numbers."""
        for name in self._read(None):
            number, _, seat = name.removeprefix(_FOLDER).removesuffix(".json").partition("/")
            if name.startswith(_FOLDER) and number.isdecimal() and seat.isdecimal():
                self.seats.setdefault(int(number), []).append(int(seat))
        if not self.seats:
            raise InputError(
                f"{file} holds no games to rerun. Give the zip just as `hushroom appeal` wrote it. "
                "If an earlier version of Hushroom made it, ask for a new one."
            )

    def read(self, number: int, seat: int) -> Diary:
        diary: Diary = self._read(f"{_FOLDER}{number}/{seat}.json")
        return diary

    def _read(self, name: str | None) -> Any:
        try:
            with zipfile.ZipFile(self._file) as pack:
                return _DIARY.validate_json(pack.read(name)) if name else pack.namelist()
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
            raise InputError(f"{self._file} is damaged. Download it again.") from None
