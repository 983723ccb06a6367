"""hushroom check"""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, AsJson, GameName, with_flags
from hushroom.commands.check import github
from hushroom.commands.check.checker import CheckOptions, check_bot
from hushroom.commands.named_bots import split_values
from hushroom.commands.result import show
from hushroom.commands.settings import Flags
from hushroom.errors import InputError

_FORMATS = ("text", "json", "github")


@with_flags(CheckOptions, lambda _: ())
def check(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    game: GameName = None,
    form: Annotated[
        str, typer.Option("--format", help="text, json, or github for annotations and a summary.")
    ] = "text",
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    if (form := form.lower()) not in _FORMATS or (as_json and form == "github"):
        raise InputError(f"Give one format: {', '.join(_FORMATS)}. --json is --format json.")
    with github.plain_log() if form == "github" else nullcontext():
        show(report := check_bot(bot, game, flags), as_json=as_json or form == "json")
    if form == "github":
        github.publish(report, Path(split_values(bot)[0]))
    if report.findings:
        raise typer.Exit(1)
