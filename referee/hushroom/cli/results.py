"""hushroom standings, export, appeal and reveal"""

import json
import re
import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from hushroom.cli.options import AsJson, ResultsFile
from hushroom.commands import standings as tables
from hushroom.commands.handout import note_deals_shown, reveal_seed
from hushroom.commands.outputs import replacing
from hushroom.commands.result import show
from hushroom.commands.terminal import print_json, say
from hushroom.errors import InputError
from hushroom.results import export as exports
from hushroom.results.appeal import find_team, pack_appeal
from hushroom.results.reader import open_results


def standings(file: ResultsFile, as_json: AsJson = False) -> None:
    show(tables.open_results(file), as_json=as_json)


def export(
    file: ResultsFile,
    games: Annotated[bool, typer.Option("--games", help="A row for each team and game.")] = False,
    course: Annotated[bool, typer.Option("--course", help="The course's own CSV.")] = False,
    superseded: Annotated[
        bool, typer.Option("--superseded", help="With --games, also those that no longer count.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="Write to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    if course and (games or as_json):
        raise InputError("--course is a CSV of games already. Leave out --games and --json.")
    if superseded and not games:
        raise InputError("Standings never include superseded games. Add --games to list them.")
    with open_results(file) as results, replacing(out) if out else nullcontext(sys.stdout) as sink:
        if course:
            exports.write_course_file(results, sink)
        elif games and as_json:
            exports.write_games_json(
                results, exports.game_rows(results, superseded=superseded), sink
            )
        elif games:
            exports.write_games(exports.game_rows(results, superseded=superseded), sink)
        elif as_json:
            print(json.dumps(tables.Standings(results, head_to_head=False).to_dict()), file=sink)
        else:
            exports.write_standings(results, sink)


def appeal(
    file: ResultsFile,
    team: Annotated[str, typer.Argument(metavar="TEAM", help="The team that asks.")],
    out: Annotated[
        Path | None, typer.Option(help="The zip to write (default: TEAM-appeal.zip).")
    ] = None,
    as_json: AsJson = False,
) -> None:
    out = out or Path(re.sub(r"[^\w-]+", "_", team) + "-appeal.zip")
    with open_results(file) as results:
        found = find_team(results, team)
    if not found.exclusion:
        note_deals_shown(file, "appeal")
    with open_results(file) as results, replacing(out, "wb") as pack:
        pack_appeal(results, found, pack)
    say(f"Wrote {out}. It holds no seed, and no other team's code or logs.", stderr=as_json)
    if as_json:
        print_json({"team": team, "out": str(out)})


def reveal(file: ResultsFile, as_json: AsJson = False) -> None:
    seed, commitment = reveal_seed(file)
    if as_json:
        print_json({"seed": seed, "commitment": commitment})
        return
    say(f"Seed: {seed}\nCommitment: {commitment}")
    say(f"Anybody can check them with: printf %s {shlex.quote(seed)} | shasum -a 256", "dim")
    say(f"{file} is now closed to further games.", "dim")
