"""hushroom play, compare and tune"""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, AsJson, GameName, with_flags
from hushroom.commands.compare import comparison
from hushroom.commands.course import game_and_bots
from hushroom.commands.play import KeepOptions
from hushroom.commands.play import play as play_games
from hushroom.commands.result import show
from hushroom.commands.settings import Flags
from hushroom.commands.tune import command as tuning
from hushroom.errors import traceback_from
from hushroom.match.record import EXTERNAL

_WITH_HELP = "A bot that each one plays with, in place of meeting only the other or itself."
_Company = Annotated[list[str] | None, typer.Option("--with", metavar="BOT", help=_WITH_HELP)]


@with_flags(KeepOptions, lambda game: game.play_settings)
def play(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[GAME] BOT...",
            help=f"GAME is not needed if the bots play only one. {BOT_HELP} "
            f"`{EXTERNAL}` is one that you launch.",
        ),
    ],
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    game, bots = game_and_bots(words, flags)
    with _bots_kept_apart(quiet=flags.get("quiet", False)):
        result = play_games(game, bots, **flags)
    show(result, as_json=as_json)


@with_flags(comparison.CompareOptions, lambda game: game.play_settings)
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=BOT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The bot to measure it against.")],
    game: GameName = None,
    others: Annotated[
        list[str] | None, typer.Argument(metavar="[BOT]...", help="More, to compare every pair.")
    ] = None,
    company: _Company = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    with _bots_kept_apart(quiet=False):
        result = comparison.compare(
            first, second, *others or (), game=game, with_=company or (), **flags
        )
    show(result, as_json=as_json)


@with_flags(tuning.TuneOptions, lambda game: game.play_settings)
def tune(
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="A folder whose bot.toml has parameters.")
    ],
    game: GameName = None,
    company: _Company = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    try:
        with _bots_kept_apart(quiet=False):
            result = tuning.tune(bot, game=game, with_=company or (), **flags)
    except KeyboardInterrupt:
        if not flags.get("in_process"):
            print("Stopped. Run the same command to go on from here.", file=sys.stderr)
        raise
    show(result, as_json=as_json)


@contextmanager
def _bots_kept_apart(*, quiet: bool) -> Iterator[None]:
    """With --in-process they share our standard output, which is for the result, and our stack."""
    try:
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere if quiet else sys.stderr):
            yield
    except Exception as error:
        trace = traceback_from(_calls_a_bot, error)
        if not trace or "pdb" in sys.modules:
            raise
        print("hushroom: A bot raised an error, which ends play in one process.", file=sys.stderr)
        traceback.print_exception(error.with_traceback(trace))
        raise typer.Exit(1) from None


def _calls_a_bot(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "hushroom_sdk.session"
