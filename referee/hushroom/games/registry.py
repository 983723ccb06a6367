"""Games are found by name through the entry point group `hushroom.games`, ours as any other.

A game that is not installed is a file in HUSHROOM_GAMES, which workers inherit.
"""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from hushroom.errors import InputError
from hushroom.games.game import Game
from hushroom.text import match_spelling

FILES_VARIABLE = "HUSHROOM_GAMES"
_loading: list[Path] = []


def game_names() -> list[str]:
    return sorted({*_entry_points(), *_game_files()})


def installed_games() -> Iterator[Game]:
    for name in game_names():
        with suppress(InputError):  # a game that cannot load says so when it is played
            yield find_game(name)


@cache
def find_game(name: str) -> Game:
    if _loading:  # or each worker would start a competition of its own
        raise InputError('it plays as it is loaded. Put that under `if __name__ == "__main__":`')
    spelt = match_spelling(name, game_names())
    entry, file = _entry_points().get(spelt), _game_files().get(spelt)
    if not (entry or file):
        raise InputError(
            f"There is no game {name!r}. The games are: {', '.join(game_names())}. Any other "
            f"needs its package installed beside Hushroom, or its file named in {FILES_VARIABLE}."
        )
    try:
        game: Game = entry.load()() if entry else _load(_game_files()[spelt])
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f" ({place.filename}, line {place.lineno})" * (place.name == "<module>")
        raise InputError(
            f"The game {name!r} could not be loaded from {entry.value if entry else file}: "
            f"{str(error).rstrip('.')}{where}. "
            + ("Repair or reinstall the package that provides it." if entry else "Repair it.")
        ) from error
    if getattr(game, "name", None) not in game_names() or not hasattr(game, "title"):
        raise InputError(
            f"The game {name!r} needs a `title`, and the `name` of its entry point. If you have "
            "renamed it, do so in its pyproject.toml too, and install it again."
        )
    return game


def add_game_file(file: Path) -> None:
    """For this process, and for those that it starts."""
    files = _game_files() | {file.stem: file}
    os.environ[FILES_VARIABLE] = os.pathsep.join(map(str, files.values()))


def _game_files() -> dict[str, Path]:
    written = filter(None, os.environ.get(FILES_VARIABLE, "").split(os.pathsep))
    return {Path(each).stem: Path(each).resolve() for each in written}


def _load(file: Path) -> Game:
    """Its folder comes last on the path, so that none of its modules hides one of ours."""
    spec = spec_from_file_location(file.stem, file)
    if spec is None or spec.loader is None:
        raise InputError("it is not a Python file")
    if file.stem in sys.stdlib_module_names or (
        file.stem in sys.modules and getattr(sys.modules[file.stem], "__file__", "") != str(file)
    ):
        raise InputError("another module has its name, so it needs a new one")
    sys.path.append(str(file.parent))
    module = sys.modules[file.stem] = module_from_spec(spec)
    _loading.append(file)
    try:
        spec.loader.exec_module(module)
    finally:
        _loading.pop()
    for each in vars(module).values():
        if (
            isinstance(each, type)
            and issubclass(each, Game)
            and vars(each).get("name") == file.stem
        ):
            return each()
    raise InputError(f"it defines no game called {file.stem}")


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="hushroom.games")}
