"""Games are found by name through the entry point group `hushroom.games`, ours as any other."""

import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from hushroom.errors import InputError
from hushroom.games.game import Game
from hushroom.text import match_spelling


def game_names() -> list[str]:
    return sorted(_entry_points())


def installed_games() -> Iterator[Game]:
    for name in game_names():
        with suppress(InputError):  # a game that cannot load says so when it is played
            yield find_game(name)


@cache
def find_game(name: str) -> Game:
    entry = _entry_points().get(match_spelling(name, game_names()))
    if entry is None:
        raise InputError(
            f"There is no game {name!r}. The games are: {', '.join(game_names())}. "
            "Any other needs its package installed beside Hushroom."
        )
    try:
        game: Game = entry.load()()
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f" ({place.filename}, line {place.lineno})" * (place.name == "<module>")
        raise InputError(
            f"The game {name!r} could not be loaded from {entry.value}: {error}{where}. "
            "Repair or reinstall the package that provides it."
        ) from error
    if getattr(game, "name", None) not in _entry_points() or not hasattr(game, "title"):
        raise InputError(
            f"The game {name!r} needs a `title`, and the `name` of its entry point. If you have "
            "renamed it, do so in its pyproject.toml too, and install it again."
        )
    return game


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="hushroom.games")}
