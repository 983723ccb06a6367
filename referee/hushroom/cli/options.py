"""Flags that are made from Settings, so that a flag and a key in a file can never disagree."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer

from hushroom.commands.settings import flag
from hushroom.errors import InputError
from hushroom.games import Game, Setting
from hushroom.games.registry import find_game, game_names
from hushroom.match.conditions import CONDITION_SETTINGS
from hushroom.userfiles import check_settings

Command = Callable[..., None]
Flags = Mapping[str, Any]
"""The settings that the user gave as flags, by name and not yet checked."""

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ResultsFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A results file, from `compete` or `play --out`.")
]
BOT_HELP = "A bundled bot's name, a .py file, an executable, a folder or a zip."


def with_flags(
    own: Sequence[Setting], of_game: Callable[[Game], Sequence[Setting]] = lambda _: ()
) -> Callable[[Command], Command]:
    """Give a command a flag for each of these settings, the conditions, and every game's.

    The command takes them as its keyword `flags`, and checks them with `checked`.
    """

    def decorate(command: Command) -> Command:
        panels = {"Options": own}
        for name in game_names():
            with suppress(InputError):  # a game that cannot load says so when it is played
                panels[find_game(name).title] = of_game(find_game(name))
        panels["Time and limits"] = CONDITION_SETTINGS
        parameters = dict(inspect.signature(command).parameters)
        del parameters["flags"]
        added = {
            setting.name: _parameter(setting, panel)
            for panel, settings in panels.items()
            for setting in settings
            if setting.name not in parameters
        }
        parameters |= added

        @functools.wraps(command)
        def wrapper(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in added}
            command(**arguments, flags={k: v for k, v in given.items() if v is not None})

        wrapper.__signature__ = inspect.Signature([*parameters.values()])  # type: ignore[attr-defined]
        wrapper.__annotations__ = {name: each.annotation for name, each in parameters.items()}
        return wrapper

    return decorate


def checked(flags: Flags, *groups: Sequence[Setting]) -> dict[str, Any]:
    """The value of every setting in these groups, and of every condition."""
    settings = [setting for group in (*groups, CONDITION_SETTINGS) for setting in group]
    for name in flags.keys() - {setting.name for setting in settings}:
        raise InputError(f"{flag(name)} is for another game. Leave it out.")
    return check_settings(flags, settings, flag)


def _parameter(setting: Setting, panel: str) -> inspect.Parameter:
    is_list, is_switch = get_origin(setting.type) is list, setting.type is bool
    default = ",".join(map(str, setting.default)) if is_list else setting.default
    shown = f" (default: {default})" if default not in (None, "", False) else ""
    names = flag(setting.name) + (
        f"/{flag('no_' + setting.name)}" if setting.default is True else ""
    )
    metavar = {int: "N", float: "X"}.get(setting.type, "A,B" if is_list else "TEXT")
    option = typer.Option(
        names,
        help=f"{setting.help[:1].upper()}{setting.help[1:]}{shown}.",
        metavar=None if is_switch else metavar,
        rich_help_panel=panel,
        show_default=False,
    )
    annotation: Any = Annotated[bool | None, option] if is_switch else Annotated[str | None, option]
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(setting.name, keyword, default=None, annotation=annotation)
