"""hushroom watch"""

from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, with_flags
from hushroom.commands.course import game_and_bots
from hushroom.commands.settings import Flags
from hushroom.commands.watch import command
from hushroom.match.record import HUMAN

_HELP = (
    f"GAME is not needed if the bots play only one. {BOT_HELP} "
    f"`{HUMAN}` gives a side's seats to people, and `{HUMAN}+BOT` only its first. "
    "A folder of submissions offers them all."
)


@with_flags(command.WatchOptions, lambda game: game.play_settings)
def watch(
    words: Annotated[list[str], typer.Argument(metavar="[GAME] BOT...", help=_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print the addresses as JSON.")] = False,
    *,
    flags: Flags,
) -> None:
    command.watch(*game_and_bots(words, flags, "watch"), flags, as_json=as_json)
