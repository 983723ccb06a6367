"""hushroom new"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from hushroom.commands.new import languages, write_starter
from hushroom.games.registry import find_game
from hushroom.submissions.bundled import bundled_names
from hushroom.systems import system


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write the bot in.")],
    game: Annotated[str, typer.Option(help="The game that it plays.")],
    lang: Annotated[str, typer.Option(help=f"One of: {', '.join(languages())}.")] = "python",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    game = find_game(game).name
    rival = "example" if "example" in bundled_names(game) else "random"
    main_file = write_starter(folder, game, lang)
    # A bare name could be taken for a bundled bot, or for an option.
    bot = system.shell().quote(str(folder) if folder.is_absolute() else f"./{folder}")
    print(
        f"Wrote a {lang} bot for {game}. Edit {main_file}, and then:\n\n"
        f"  hushroom check {bot} --game {game}\n"
        f"  hushroom compare {bot} {rival} --game {game}",
        file=sys.stderr if as_json else sys.stdout,
    )
    if as_json:
        print(json.dumps({"game": game, "lang": lang, "edit": str(main_file)}))
