"""hushroom check"""

from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, AsJson, GameName, with_flags
from hushroom.commands.check.checker import CheckOptions, check_bot
from hushroom.commands.result import show
from hushroom.commands.settings import Flags


@with_flags(CheckOptions, lambda _: ())
def check(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    game: GameName = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    show(report := check_bot(bot, game, flags), as_json=as_json)
    if report.findings:
        raise typer.Exit(1)
