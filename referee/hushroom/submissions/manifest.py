"""bot.toml."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from hushroom.errors import InputError
from hushroom.games import Game, Setting
from hushroom.submissions.unusable import Unusable
from hushroom.text import match_spelling
from hushroom.userfiles import check_settings, parse_toml, setting_name

FILE_NAME = "bot.toml"
# No program on the PATH has a no-break space in its name, so this one came from a web page.
_PASTED_COMMAND = re.compile(r"[\w.+-]+\u00a0")
_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[\n~#]|^\s*\w+=|^\s*(cd|exec|export|\.)\s")
_Command = str | list[str]
_KEYS = (
    Setting("run", _Command, None, 'the command that starts the bot, such as "python bot.py"'),
    Setting("build", _Command, "", "a command to run once before that"),
    Setting("name", str, "", "a label for the bot"),
    Setting("games", list[str], [], "the games that the bot plays"),
    Setting("transport", Literal["zeromq", "stdio", "tcp"], "zeromq", "how the bot is reached"),
    Setting("only", dict[str, str | int], {}, "the options that the bot is limited to"),
)


@dataclass(frozen=True)
class Manifest:
    run: tuple[str, ...]
    build: tuple[str, ...]
    name: str
    games: Sequence[str]
    transport: str
    only: Mapping[str, Any]


def read_manifest(data: bytes) -> Manifest:
    try:
        table = parse_toml(data, FILE_NAME)
        values = check_settings(table, _KEYS, lambda key: f"`{key}` in {FILE_NAME}")
    except InputError as error:
        raise Unusable(str(error)) from None
    run, build = _command(values.pop("run") or "", "run"), _command(values.pop("build"), "build")
    if not run:
        raise Unusable(f'{FILE_NAME} has no `run`. Add a line such as: run = "python bot.py"')
    return Manifest(run, build, **values)


def for_game(manifest: Manifest, game: Game) -> Manifest:
    """Check what it says about the game: a slip in `only` would drop a team in silence."""
    if manifest.games and game.name not in (match_spelling(n, [game.name]) for n in manifest.games):
        plays = ", ".join(manifest.games)
        raise Unusable(f"Its {FILE_NAME} says that it plays {plays}, not {game.name}.")
    if not game.play_settings:
        return replace(manifest, only={})  # they are for the bot's other game
    try:
        values = check_settings(
            manifest.only, game.play_settings, lambda k: f"`only.{k}` in {FILE_NAME}"
        )
    except InputError as error:
        raise Unusable(str(error)) from None
    return replace(manifest, only={name: values[name] for name in map(setting_name, manifest.only)})


def manifest_for(*command: str) -> bytes:
    """For a bot that came without one."""
    return f"run = {json.dumps(command, ensure_ascii=False)}\n".encode()


def _command(written: str | list[str], key: str) -> tuple[str, ...]:
    if "\0" in "".join(written):
        raise Unusable(f"`{key}` in {FILE_NAME} holds a null character. Remove it.")
    if isinstance(written, list):
        return tuple(written)
    if _PASTED_COMMAND.match(written):
        written = written.replace("\u00a0", " ")
    if _SHELL_SYNTAX.search(written.strip()):
        return ("sh", "-ec", written)
    try:
        return tuple(shlex.split(written))
    except ValueError:
        raise Unusable(f"`{key}` in {FILE_NAME} has a quote that is never closed.") from None
