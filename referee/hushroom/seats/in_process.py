"""Python bots as objects in the referee's own process: no isolation, no limits and no clock.

Nothing else in the referee imports a bot.
"""

import sys
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack

from hushroom.errors import InputError
from hushroom.isolation.runtime import package_folder
from hushroom.match.record import IN_PROCESS
from hushroom.match.seat import Answer, Failure, Seat
from hushroom.seats.generators import Generators
from hushroom.seats.table import Seating, Table, for_player
from hushroom_protocol import Message, Move, ProtocolError, read_bot_message
from hushroom_protocol.codec import copy_of
from hushroom_sdk import Bot, connection
from hushroom_sdk.session import ANY_GAME, Session

_BUNDLED = "hushroom_bots"
_SHORT = 100
_loading = threading.RLock()


@dataclass(frozen=True)
class InProcess:
    """Stands where a Program would."""

    classes: Sequence[type[Bot]]
    is_bundled: bool = False
    hash: str = IN_PROCESS
    parameters: tuple[tuple[str, Any], ...] = ()


class _Collected(BaseException):
    """Stops a bot's file where it would have begun to play."""


def load(bot: type | Path, game: str) -> InProcess:
    """A class, or the Python file that would be run."""
    if isinstance(bot, Path):
        loaded = InProcess(_classes_run_by(bot), bot.is_relative_to(package_folder(_BUNDLED)))
    elif issubclass(bot, Bot):
        loaded = InProcess([bot], bot.__module__.startswith(f"{_BUNDLED}."))
    else:
        raise InputError(f"{bot.__name__} is not a bot. Subclass one of hushroom_sdk's.")
    games = [getattr(each, "game", "no game") for each in loaded.classes]
    if game not in games and ANY_GAME not in games:
        raise InputError(
            f"{getattr(bot, '__name__', bot)} plays {' and '.join(games)}, not {game}."
        )
    return loaded


def _classes_run_by(file: Path) -> Sequence[type[Bot]]:
    def collect(classes: Sequence[type[Bot]]) -> None:
        raise _Collected(*classes)

    # Not runpy, which would empty the file's globals when it stops.
    code = compile(file.read_bytes(), file, "exec")
    with _loading, _importing_from(file.parent):
        connection._collectors.append(collect)
        try:
            exec(code, {"__name__": "__main__", "__file__": str(file)})
        except _Collected as collected:
            return collected.args
        finally:
            connection._collectors.pop()
    raise InputError(f"{file} never calls `run`. End it with a line such as: MyBot.run()")


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Its helpers are then forgotten, so that the next bot's `helper.py` is its own."""
    if folder.is_relative_to(package_folder(_BUNDLED)):
        yield
        return
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            top = folder / name.partition(".")[0]
            if top.is_dir() or top.with_suffix(".py").exists():
                del sys.modules[name]


class InProcessTable(Table):
    isolation = clock = "none"

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._seats: dict[int, _ObjectSeat] = {}
        self._generators = Generators()

    def fill(self, wanted: Collection[int], deal: int) -> Mapping[int, Seat]:
        self._seats = {index: self._seats.get(index) or self._new_seat(index) for index in wanted}
        return self._seats

    def __exit__(self, *_: object) -> None:
        self._generators.lend_to(None)

    def _new_seat(self, index: int) -> "_ObjectSeat":
        player = self._seating.players[index]
        assert isinstance(player, InProcess)
        return _ObjectSeat(player, self._generators)


class _ObjectSeat:
    """Messages are copied both ways by the wire's codec. The bot's exceptions reach the caller."""

    clocked = False
    _answer: Answer

    def __init__(self, player: InProcess, generators: Generators) -> None:
        self.next_id, self._player = 1, player
        # Bundled bots draw only from `self.rng`, and changing generators costs more than a move.
        self._generators = None if player.is_bundled else generators
        self._session = Session(
            player.classes, forgiving=False, seeds_globals=not player.is_bundled
        )
        self._pack = msgpack.Packer(default=connection._plain).pack

    def tell(self, message: Message) -> None:
        if message["type"] != "fault":  # the referee shows those itself
            self._handle(for_player(message, self._player))

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self.next_id = request["id"] + 1
        self._answer = Answer(self._read(self._handle(request)))

    def answer(self) -> Answer:
        return self._answer

    def _read(self, reply: Any) -> Move | Failure:
        if _crosses_unchanged(choice := reply["move"]):  # this saves a twentieth of a quick game
            return Move(reply["id"], choice.copy() if type(choice) is list else choice, None)
        try:
            move = read_bot_message(connection._frame(reply, self._pack))
        except ProtocolError as error:
            return Failure("protocol", str(error))
        assert isinstance(move, Move)
        return move

    def _handle(self, message: Message) -> Message | None:
        if self._generators:
            self._generators.lend_to(self)
        return self._session.handle(copy_of(message))


def _crosses_unchanged(move: Any) -> bool:
    """The usual moves, which the wire would neither convert nor refuse."""
    if type(move) is int:
        return abs(move) < 2**63
    if type(move) is list and len(move) < _SHORT and {*map(type, move)} == {str}:
        move = "".join(move)
    return type(move) is str and len(move) < _SHORT and move.isascii()
