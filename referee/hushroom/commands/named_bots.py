"""Bots as the user names them: `./mybot`, `example`, or `./mybot@focus=0.7,depth=2`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import EXTERNAL, HUMAN
from hushroom.running.observer import Observer
from hushroom.seats.external import External
from hushroom.seats.table import Player
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names, bundled_script
from hushroom.submissions.intake import team_name
from hushroom.submissions.manifest import FILE_NAME, Manifest, read_manifest
from hushroom.submissions.parameters import Value, literal, values_for, written
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.unusable import Unusable
from hushroom.userfiles import suggestion

NamedBot = str | PathLike[str] | type
"""A bundled bot's name or a path, perhaps with values. In one process it may be a class."""
Named = TypeVar("Named", bound=NamedBot)


def split_values(bot: Named) -> tuple[Named | str, dict[str, str]]:
    """A file whose own name has an @ in it is that file."""
    if not isinstance(bot, str) or os.path.lexists(bot):
        return bot, {}
    # A path and a value may both hold @ or =. So cut at the last @ before the first =,
    # unless a later one ends a path that exists.
    head = bot.partition("=")[0]
    cuts = [at for at in range(max(0, head.rfind("@")), len(bot)) if bot[at] == "@"]
    paths = filter(os.path.lexists, (bot[:at] for at in reversed(cuts)))
    source = next(paths, head.rpartition("@")[0])
    if not source or (head == bot and not os.path.lexists(source)):
        return bot, {}
    items = [item.partition("=") for item in bot[len(source) + 1 :].split(",")]
    values = {name.strip(): value.strip() for name, equals, value in items if equals}
    if len(values) < len(items):
        raise InputError(f"In {bot}, give each value once, as in {source}@focus=0.7,depth=2.")
    return source, values


def values_after(bot: NamedBot, values: Mapping[str, Value]) -> str:
    """What to add to a bot's name, which may have values already, to give it these too."""
    listed = ",".join(f"{name}={written(value)}" for name, value in values.items())
    return ("," if split_values(bot)[1] else "@") + listed


def is_external(bot: NamedBot) -> bool:
    return split_values(bot)[0] == EXTERNAL


def team_names(bots: Sequence[NamedBot]) -> list[str]:
    """A bot that is named twice gets a suffix the second time."""
    return told_apart(map(_team_name, bots))


def told_apart(wanted: Iterable[str]) -> list[str]:
    names: list[str] = []
    for name in wanted:
        suffixed = (f"{name}-{number}" if number > 1 else name for number in count(1))
        names.append(next(candidate for candidate in suffixed if candidate not in names))
    return names


def prepare(
    bot: NamedBot, game: Game, workspace: Workspace, observer: Observer, external: External | None
) -> tuple[Player, Snapshot | None]:
    source, given = split_values(bot)
    if source == EXTERNAL:
        values = tuple((name, literal(text)) for name, text in given.items())
        return replace(external or External(), parameters=values), None
    if isinstance(source, type):
        raise InputError(
            f"{source.__name__} is a class, which cannot be sent to a sandbox. "
            "Add in_process=True, or give the bot's file."
        )
    observer.status(f"building {source}")
    try:
        snapshot = snapshot_of(source if isinstance(source, str) else Path(source), game, workspace)
        values = values_of(bot, snapshot.manifest)
        return replace(build(snapshot, workspace), parameters=values), snapshot
    except Unusable as problem:
        raise Unusable(f"{source} cannot play. {problem.reason}", problem.output) from None


def load_here(bot: NamedBot, game: Game) -> Player:
    """For play in one process."""
    from hushroom.seats.in_process import load

    source = _python_source(split_values(bot)[0], game)
    return replace(load(source, game.name), parameters=values_of(bot, manifest_beside(source)))


def values_of(bot: NamedBot, manifest: Manifest | None) -> tuple[tuple[str, Any], ...]:
    try:
        return values_for(manifest.parameters if manifest else (), split_values(bot)[1])
    except InputError as error:
        raise InputError(f"{bot}: {error}") from None


def manifest_file(bot: NamedBot) -> Path | None:
    """The user's own file, in the bot's folder or beside its script."""
    if isinstance(source := split_values(bot)[0], type):
        return None
    file = (path if (path := Path(source)).is_dir() else path.parent) / FILE_NAME
    return file if path.exists() and file.is_file() else None


def manifest_beside(bot: NamedBot) -> Manifest | None:
    return read_manifest(file.read_bytes()) if (file := manifest_file(bot)) else None


def _team_name(bot: NamedBot) -> str:
    if isinstance(bot, type):
        return bot.__name__
    if not isinstance(bot, str | PathLike):
        raise InputError(f"{bot!r} is not a bot. Give a name, a path, or a bot's class itself.")
    if isinstance(bot, str) and bot.partition("+")[0] == HUMAN and not Path(bot).exists():
        raise InputError(
            f"`{HUMAN}` plays in a browser. Give these bots to `hushroom watch` instead."
        )
    source, given = split_values(bot)
    return team_name(Path(source)) + "@" * bool(given) + ",".join(map("=".join, given.items()))


def _python_source(bot: NamedBot, game: Game) -> type | Path:
    if isinstance(bot, type):
        return bot
    if bot in (bundled := bundled_names(game.name)):
        if not (script := bundled_script(game.name, str(bot))).is_file():
            raise InputError(f"{bot} is not a Python bot, so leave out --in-process.")
        return script
    if not (path := Path(bot)).exists() and bot != EXTERNAL:
        hint = suggestion(str(bot), bundled) if bundled else ""
        raise InputError(f"There is no file {str(bot)!r}, and no such bundled bot. {hint}".strip())
    file = path / "bot.py" if path.is_dir() else path
    if file.suffix != ".py" or not file.is_file():
        raise InputError(
            f"{bot} cannot play in this process. Give a Python file, a folder with a bot.py or a "
            "bundled bot, or leave out --in-process."
        )
    return file.resolve()
