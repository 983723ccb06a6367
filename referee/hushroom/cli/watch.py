"""hushroom watch"""

from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, with_flags
from hushroom.commands.settings import Flags
from hushroom.commands.watch import command
from hushroom.match.record import HUMAN

_MORE_HELP = (
    f"`{HUMAN}` gives a side's seats to people, and `{HUMAN}+BOT` only its first. "
    "A folder of submissions offers them all."
)


@with_flags(command.WatchOptions, lambda game: game.play_settings)
def watch(
    game: Annotated[str, typer.Argument(metavar="GAME", help="The game to play.")],
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=f"{BOT_HELP} {_MORE_HELP}")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the addresses as JSON.")] = False,
    *,
    flags: Flags,
) -> None:
    command.watch(game, bots, flags, as_json=as_json)
