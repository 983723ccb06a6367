"""python -m hushroom.commands.isolate.engine CONTROL GAME

Forks for each line that arrives on CONTROL, and runs one game's function there. Its stand-ins ask
the match, down that line, and never touch a seat themselves.
"""

import math
import os
import random
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from hushroom.commands.isolate.caller import Caller
from hushroom.commands.isolate.game import Simulator
from hushroom.commands.isolate.imports import guard_imports
from hushroom.commands.isolate.stand_ins import Origin, StandInModule, stand_in_class
from hushroom.errors import InputError, PlayerError
from hushroom.games import File, Lineup
from hushroom.games.registry import find_game
from hushroom.text import counted

_SLOW_LIBRARIES = ("numpy", "numpy.random", "shapely", "scipy.spatial", "pandas", "sympy")


class _Match:
    """The match as the engine sees it."""

    def __init__(self, line: "Connection[Any, Any]", game: Simulator, lineup: Lineup) -> None:
        self.line, self.game, self.lineup = line, game, lineup
        self.free = [*range(len(lineup.sides))]
        self.has_asked = False

    def stand_in(self, seat: int) -> Any:
        opener, module = partial(self._open, seat), f"seat{seat}"
        if self.game.class_pattern:
            return stand_in_class(Origin(opener, module, self.lineup.team_at(seat)))
        return _Functions(module, None, opener)

    def ask(self, seat: int, name: str, data: bytes) -> bytes | None:
        """The engine's alarm is held back, since the match has the clock."""
        self.has_asked, (alarm, interval) = True, signal.setitimer(signal.ITIMER_REAL, 0)
        try:
            self.line.send(("ask", seat, name, data))
            reply: bytes | None = self.line.recv()
        except (EOFError, OSError):
            raise _Over from None
        signal.setitimer(signal.ITIMER_REAL, alarm, interval)
        return reply

    def mistake(self, text: str) -> NoReturn:
        self.line.send(("mistake", text))
        raise _Over

    def _open(self, wanted: int, _: str) -> Caller:
        """Its own seat, or else another of its team's, so that `[Player] * 4` works."""
        sides = self.lineup.sides
        own = [seat for seat in (wanted, *self.free) if seat in self.free]
        if not (own := [seat for seat in own if sides[seat] == sides[wanted]]):
            seats = counted(sides.count(sides[wanted]), "seat")
            self.mistake(f"It made more players of a team than its {seats}. Give more `seats`.")
        self.free.remove(own[0])
        return Caller(_Seat(self, own[0]), self.game.layout, self.game.changes)


class _Over(BaseException):
    """The match has gone, or has been told why the game cannot go on."""


class _Functions(StandInModule):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        seat = vars(self)["__isolated__"][2]
        return lambda *arguments, **keywords: seat().method(name)(*arguments, **keywords)


class _Seat:
    def __init__(self, match: _Match, seat: int) -> None:
        self.team, self._match, self._seat = match.lineup.team_at(seat), match, seat

    def exchange(self, ask: str, data: bytes) -> bytes:
        if (reply := self._match.ask(self._seat, ask, data)) is None:
            raise PlayerError(self.team, "fault", f"gave no answer to `{ask}`. See its faults.")
        return reply

    def refuse(self, error: InputError) -> None:
        self._match.mistake(str(error))

    def close(self) -> None:
        pass


def _play(match: _Match, seed: int, folder: Path) -> tuple[Any, ...]:
    game, lineup = match.game, match.lineup

    def not_seated(file: Path, _: str) -> NoReturn:
        match.mistake(f"It made a player from {file}. Give the engine those in `players`.")

    settings = {setting.name: setting.default for setting in game.play_settings}
    for name, value in (settings | {**lineup.options}).items():
        settings[name] = folder / name / value.name if isinstance(value, File) else value
        if isinstance(value, File):
            settings[name].parent.mkdir()
            settings[name].write_bytes(value.data)
    guard_imports(game.layout, [], lambda file: partial(not_seated, file))
    random.seed(seed)
    import_module("numpy.random").seed(seed)
    players = [*map(match.stand_in, range(len(lineup.sides)))]
    try:
        result = type(game).function(players, settings, seed)
        scores, measures = _scores_in(result, match)
    except (Exception, SystemExit) as error:
        trace = "".join(traceback.format_exception(error)[-20:]).rstrip()
        if not match.has_asked:
            match.mistake(f"It failed before it had called any player.\n{trace}")
        if isinstance(error, PlayerError) and error.team in lineup.teams:
            reason = str(error).removeprefix(error.team).lstrip()
            return "failed", lineup.seats_of(error.team)[0], error.kind == "fault", reason, trace
        reason = f"made the simulator fail with {type(error).__name__}: {error}"[:500]
        return "failed", None, False, reason.encode(errors="replace").decode(), trace
    return "scores", scores, measures


def _scores_in(result: Any, match: _Match) -> tuple[list[float | None], list[dict[str, float]]]:
    count = len(match.lineup.sides)
    columns = {}
    for name, values in (result if isinstance(result, Mapping) else {"score": result}).items():
        with suppress(TypeError, ValueError):
            row = [*values] if getattr(values, "ndim", 1) and hasattr(values, "__len__") else None
            columns[name] = [v if v is None else float(v) for v in row or [float(values)] * count]
        if len(columns.get(name, ())) != count:
            columns.clear()
            break
    if "score" not in columns:
        match.mistake(
            f"Its function returned {result!r:.200}. Return a number, or one for each of its "
            f'{counted(count, "seat")}, or a dict of those with the key "score".'
        )
    scores = columns.pop("score")
    if not all(score is None or math.isfinite(score) for score in scores):
        raise ArithmeticError(f"the scores are {scores}")
    measured = [{name: row[seat] for name, row in columns.items()} for seat in range(count)]
    return scores, [{k: v for k, v in each.items() if v is not None} for each in measured]


def _run(line: "Connection[Any, Any]", game: Simulator) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    line.send(os.getpid())
    lineup, seed = line.recv()
    with tempfile.TemporaryDirectory(prefix="hushroom-") as folder:
        ending = _play(_Match(line, game, lineup), seed, Path(folder))
    line.send(ending)


def main(control: socket.socket, name: str) -> None:
    game = find_game(name)
    assert isinstance(game, Simulator)
    os.chdir(root := game.layout.root)
    sys.path.insert(0, str(root))
    source = b"".join(game.layout.modules())
    for library in _SLOW_LIBRARIES:
        if library.startswith("numpy") or library.encode() in source:
            with suppress(ImportError):
                import_module(library)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        if os.fork() == 0:
            try:
                control.close()
                _run(Connection(descriptors[0]), game)
            finally:
                os._exit(0)
        os.close(descriptors[0])
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
