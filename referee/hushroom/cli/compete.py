"""hushroom compete"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson, with_flags
from hushroom.commands.compete import command
from hushroom.commands.compete.competition import CompeteOptions
from hushroom.commands.result import show
from hushroom.commands.settings import Flags
from hushroom.commands.terminal import say


@with_flags(CompeteOptions, lambda game: game.competition_settings)
def compete(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER|ZIP|FILE.toml", help="The submissions, or a competition file."
        ),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the teams, the games and the time.")
    ] = False,
    allow_seen_deals: Annotated[
        bool,
        typer.Option("--allow-seen-deals", help="Admit a new bot after games were handed out."),
    ] = False,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    if dry_run:
        show(command.compete(source, dry_run=True, **flags), as_json=as_json)
        return
    try:
        result = command.compete(source, dry_run=False, allow_seen_deals=allow_seen_deals, **flags)
    except KeyboardInterrupt:
        print("Stopped. Run the same command to go on from here.", file=sys.stderr)
        raise
    show(result, as_json=as_json)
    say(f"The results are in {' and '.join(map(str, result._written))}.", stderr=as_json)
