"""hushroom report"""

from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson, ResultsFile
from hushroom.cli.terminal import print_json, print_table, say
from hushroom.errors import HushroomError
from hushroom.results.handout import mark_handed_out
from hushroom.results.reader import open_results
from hushroom.text import counted


def report(
    file: ResultsFile,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    aliases: Annotated[
        bool, typer.Option("--aliases", help="Replace the teams' names, and print the key.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write standings, charts and replays as a site that opens from disk."""
    from hushroom.report.folder import Folder
    from hushroom.report.names import Names
    from hushroom.report.site import FRONT_PAGE, Site

    folder = Folder(out)
    with open_results(file) as results:
        names = Names(results, aliased=aliases)
        site = Site(results, names)
    folder.refuse_to_replace_others(site.files)
    if site.replays:
        note_deals_shown(file, "report")
    folder.write(site.files)
    front, key = out / FRONT_PAGE, dict(sorted(names.aliases.items()))
    if as_json:
        print_json({"out": str(front), "replays": sorted(site.replays), "aliases": key})
    elif key:
        print_table("Aliases (not in the report)", ["team", "alias"], key.items(), left=[0, 1])
        say("")
    replays = counted(len(site.replays), "replay")
    say(f"Wrote the report, with {replays}: {front.resolve().as_uri()}", stderr=as_json)


def note_deals_shown(file: Path, command: str) -> None:
    """A results file that cannot be written to is no reason to go without."""
    try:
        mark_handed_out(file, command)
    except HushroomError as error:
        say(
            f"Warning: this gives deals away, and that could not be noted in the results file, "
            f"so `compete` will not stop a late team that has seen them. {error}",
            "yellow",
            stderr=True,
        )
