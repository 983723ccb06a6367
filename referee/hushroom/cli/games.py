"""hushroom new-game and check-game"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson, with_flags
from hushroom.commands.check_game.command import CheckGameOptions, examine
from hushroom.commands.new_game import write_game
from hushroom.commands.result import show
from hushroom.commands.settings import Flags
from hushroom.commands.terminal import print_json, say
from hushroom.systems import system


def new_game(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, named for the game.")
    ],
    as_json: AsJson = False,
) -> None:
    name, rules = write_game(folder)
    install = [sys.executable, "-m", "pip", "install", "-e", str(folder.absolute())]
    say(
        f"Wrote the game {name}. Its rules are in {rules}. Install it beside Hushroom, and try it:"
        f"\n\n  {system.shell().join(install)}"
        f"\n  hushroom check-game {name}"
        f"\n  hushroom watch {name} example random",
        stderr=as_json,
    )
    if as_json:
        print_json({"game": name, "edit": str(rules)})


@with_flags(CheckGameOptions)
def check_game(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An installed game.")],
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    show(report := examine(name, flags), as_json=as_json)
    if not report.passed:
        raise typer.Exit(1)
