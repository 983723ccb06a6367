"""hushroom report"""

from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson
from hushroom.commands.handout import note_deals_shown
from hushroom.commands.terminal import Grid, Line, console, print_blocks, print_json, say
from hushroom.report import term
from hushroom.report.folder import Folder
from hushroom.report.names import Names
from hushroom.report.site import FRONT_PAGE, Site
from hushroom.results.reader import open_results
from hushroom.text import counted


def report(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="A results file, or one for each week of a term, oldest first."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    aliases: Annotated[
        bool, typer.Option("--aliases", help="Replace the teams' names, and print the key.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    folder = Folder(out)
    files = term.in_order_of_weeks(files)
    file, weeks = files[-1], term.read_weeks(files) if len(files) > 1 else []
    with open_results(file) as results:
        earlier = (team for week in weeks for team in week.teams)
        names = Names(results, aliased=aliases, earlier=earlier)
        site = Site(results, names, weeks=weeks)
    for caution in term.cautions(weeks):
        say(f"Warning: {caution}", "yellow", stderr=True)
    folder.refuse_to_replace_others(site.files)
    if site.replays:
        note_deals_shown(file, "report")
    folder.write(site.files)
    front, key = out / FRONT_PAGE, dict(sorted(names.aliases.items()))
    if as_json:
        print_json({"out": str(front), "replays": sorted(site.replays), "aliases": key})
    elif key:
        grid = Grid("Aliases (not in the report)", ["team", "alias"], key.items(), left=[0, 1])
        print_blocks([grid, Line("")], console())
    replays = counted(len(site.replays), "replay")
    say(f"Wrote the report, with {replays}: {front.resolve().as_uri()}", stderr=as_json)
