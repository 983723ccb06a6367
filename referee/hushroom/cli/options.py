"""Flags that are made from Settings, so that a flag and a key in a file can never disagree."""

import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer

from hushroom.games import File, Game, Setting
from hushroom.games.registry import installed_games
from hushroom.games.settings import Repeated, flag, settings_of
from hushroom.match.conditions import Conditions

Command = Callable[..., None]

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
GameName = Annotated[
    str | None, typer.Option("--game", help="The game, unless the bot plays only one.")
]
ResultsFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A results file, from `compete` or `play --out`.")
]
_METAVARS = {int: "N", int | None: "N", float: "X", File: "FILE", File | None: "FILE"}
_METAVARS[Repeated] = "NAME=A,B"
SEAT_HELP = "A seat's number, from 0, or its name."
BOT_HELP = "A bundled bot, a .py file, an executable, a folder or a zip, with any @NAME=VALUE."


def with_flags(
    options: type, of_game: Callable[[Game], Sequence[Setting]] | None = None
) -> Callable[[Command], Command]:
    """Give a command a flag for each of its options, which it takes unchecked as `flags`.

    With `of_game`, it also gets those of every game, and the conditions.
    """

    def decorate(command: Command) -> Command:
        panels: dict[str, Sequence[Setting]] = {"Options": settings_of(options)}
        if of_game:
            panels |= {game.title: of_game(game) for game in installed_games()}
            panels["Time and limits"] = settings_of(Conditions)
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


def _parameter(setting: Setting, panel: str) -> inspect.Parameter:
    is_list, is_switch = get_origin(setting.type) is list, setting.type is bool
    default = ",".join(map(str, setting.default)) if is_list else setting.default
    shown = f" (default: {default})" if default not in (None, "", False) else ""
    names = flag(setting.name) + (
        f"/{flag('no_' + setting.name)}" if setting.default is True else ""
    )
    metavar = _METAVARS.get(setting.type, "A,B" if is_list else "TEXT")
    option = typer.Option(
        names,
        help=f"{setting.help[:1].upper()}{setting.help[1:]}{shown}.",
        metavar=None if is_switch else metavar,
        rich_help_panel=panel,
        show_default=False,
    )
    given: Any = bool if is_switch else list[str] if setting.type == Repeated else str
    annotation: Any = Annotated[given | None, option]
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(setting.name, keyword, default=None, annotation=annotation)
