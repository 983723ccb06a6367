"""bot.toml."""

import json
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from hushroom.errors import InputError
from hushroom.games import Game, Setting
from hushroom.games.registry import find_game, game_names
from hushroom.submissions import backslashes
from hushroom.submissions.parameters import Parameter, read_parameters
from hushroom.submissions.unusable import Unusable
from hushroom.text import decode_text, match_spelling
from hushroom.userfiles import check_settings, parse_toml, setting_name, suggestion

FILE_NAME = "bot.toml"
# No program on the PATH has a no-break space in its name, so this one came from a web page.
_PASTED_COMMAND = re.compile(r"[\w.+-]+\u00a0")
_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[\n~#]|^\s*\w+=|^\s*(cd|exec|export|\.)\s")
_MOST_WARNINGS = 20
_LONGEST_COMMAND = 128 * 1024  # Linux passes no longer argument to a shell
_Command = str | list[str]
_KEYS = (
    Setting("run", _Command, None, 'the command that starts the bot, such as "python bot.py"'),
    Setting("build", _Command, "", "a command to run once before that"),
    Setting("name", str, "", "a label for the bot"),
    Setting("games", list[str], [], "the games that the bot plays"),
    Setting(
        "transport", Literal["zeromq", "stdio", "tcp", "socket"], "zeromq", "how the bot is reached"
    ),
    Setting("only", dict[str, str | int], {}, "the options that the bot is limited to"),
    Setting("parameters", dict[str, Any], {}, "what can be tuned, each with its default"),
)


@dataclass(frozen=True)
class Manifest:
    run: tuple[str, ...]
    build: tuple[str, ...]
    name: str
    games: Sequence[str]
    transport: str
    only: Mapping[str, Any]
    parameters: tuple[Parameter, ...]
    warnings: tuple[str, ...] = ()
    """One for each key that was ignored."""


def read_manifest(data: bytes, names: Collection[str] = ()) -> Manifest:
    """`names` are those of the bot's files."""
    keys = [key.name for key in _KEYS]
    try:
        table = parse_toml(backslashes.in_toml(decode_text(data), names).encode(), FILE_NAME)
        known = {key: value for key, value in table.items() if setting_name(key) in keys}
        values = check_settings(known, _KEYS, lambda key: f"`{key}` in {FILE_NAME}")
        values["parameters"] = read_parameters(values["parameters"])
    except InputError as error:
        raise Unusable(str(error)) from None
    warnings = tuple(
        f"`{key}` in {FILE_NAME} is not a setting. {suggestion(setting_name(key), keys)}"
        for key in islice((key for key in table if key not in known), _MOST_WARNINGS)
    )
    run, build = (_command(values.pop(key) or "", key, names) for key in ("run", "build"))
    if not run:
        remedy = 'Above any [table], add a line such as: run = "python bot.py"'
        raise Unusable(" ".join([f"{FILE_NAME} has no `run`.", *warnings, remedy]))
    return Manifest(run, build, **values, warnings=warnings)


def for_game(manifest: Manifest, game: Game) -> Manifest:
    """Check what it says about the game: a slip in `only` would drop a team in silence."""
    if manifest.games and game.name not in (match_spelling(n, [game.name]) for n in manifest.games):
        plays = ", ".join(manifest.games)
        raise Unusable(f"Its {FILE_NAME} says that it plays {plays}, not {game.name}.")
    if not game.play_settings:
        return replace(manifest, only={})  # they are for the bot's other game
    games = manifest.games or game_names()
    only = {
        key: value
        for key, value in manifest.only.items()
        if _fits(game, key, value) or not any(_may_fit(name, game, key, value) for name in games)
    }
    try:
        values = check_settings(only, game.play_settings, lambda k: f"`only.{k}` in {FILE_NAME}")
    except InputError as error:
        raise Unusable(str(error)) from None
    return replace(manifest, only={name: values[name] for name in map(setting_name, only)})


def manifest_for(*command: str) -> bytes:
    """For a bot that came without one."""
    return f"run = {json.dumps(command, ensure_ascii=False)}\n".encode()


def _fits(game: Game, key: str, value: Any) -> bool:
    try:
        check_settings({key: value}, game.play_settings, str)
    except InputError:
        return False
    return True


def _may_fit(name: str, played: Game, key: str, value: Any) -> bool:
    """Whether this part of `only` may be meant for the game of that name."""
    try:
        return _fits(find_game(name), key, value)
    except InputError:  # that game is not installed here, so its settings are unknown
        return setting_name(key) not in (setting.name for setting in played.play_settings)


def _command(written: str | list[str], key: str, names: Collection[str]) -> tuple[str, ...]:
    if "\0" in "".join(written):
        raise Unusable(f"`{key}` in {FILE_NAME} holds a null character. Remove it.")
    if isinstance(written, list):
        return (*(backslashes.in_command(word, names) for word in written[:1]), *written[1:])
    if len(written) > _LONGEST_COMMAND:
        raise Unusable(f"`{key}` in {FILE_NAME} is too long. Put it in a script, and run that.")
    written = backslashes.in_command(written, names)
    if _PASTED_COMMAND.match(written):
        written = written.replace("\u00a0", " ")
    if _SHELL_SYNTAX.search(written.strip()):
        return ("sh", "-ec", written)
    try:
        return tuple(shlex.split(written))
    except ValueError:
        raise Unusable(f"`{key}` in {FILE_NAME} has a quote that is never closed.") from None
