"""hushroom debug"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, SEAT_HELP, AsJson
from hushroom.commands.debug import debug_seat
from hushroom.commands.result import show
from hushroom.commands.settings import MachineOptions, read_flags
from hushroom.errors import InputError
from hushroom.match.record import EXTERNAL

_ARGUMENTS_HELP = (
    "NUMBER is the game's, as `export --games` lists (default: the first). "
    f"Without a BOT, you launch one by hand. {BOT_HELP}"
)
_EARLIER_HELP = "First rerun the games that this seat's process had already played."


def debug(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A results file, or your zip from `appeal`.")
    ],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[NUMBER] [BOT]", help=_ARGUMENTS_HELP)
    ] = None,
    seat: Annotated[str | None, typer.Option(help=f"{SEAT_HELP} A zip needs none.")] = None,
    earlier: Annotated[bool, typer.Option("--earlier", help=_EARLIER_HELP)] = False,
    sandbox: Annotated[str, typer.Option(help="For a BOT: auto, required or off.")] = "auto",
    as_json: AsJson = False,
) -> None:
    number, bot = _game_and_bot(words or [])
    mode = read_flags({"sandbox": sandbox}, MachineOptions).options.sandbox
    show(debug_seat(file, number, seat, bot, mode, earlier=earlier), as_json=as_json)


def _game_and_bot(words: Sequence[str]) -> tuple[int | None, str]:
    numbered = bool(words) and words[0].isascii() and words[0].isdigit() and len(words[0]) < 20
    bots = words[numbered:]
    if len(bots) > 1:
        raise InputError("After the file, give at most a game's number and then one bot.")
    return int(words[0]) if numbered else None, bots[0] if bots else EXTERNAL
