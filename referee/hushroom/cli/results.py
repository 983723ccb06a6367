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
from hushroom.cli.report import note_deals_shown
from hushroom.cli.tables import print_standings
from hushroom.cli.terminal import print_json, replacing, say
from hushroom.errors import InputError
from hushroom.results import export as exports
from hushroom.results.appeal import find_team, pack_appeal
from hushroom.results.reader import Results, open_results
from hushroom.results.store import open_store


def standings(file: ResultsFile, as_json: AsJson = False) -> None:
    """Print the standings, even while the competition runs."""
    with open_results(file) as results:
        show_standings(results, as_json=as_json)


def show_standings(results: Results, *, as_json: bool) -> None:
    if as_json:
        print_json(exports.standings_json(results))
    else:
        print_standings(results)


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
    """Print the standings, or single games, as CSV or JSON."""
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
            print(json.dumps(exports.standings_json(results)), file=sink)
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
    """Pack one team's own faults, logs and games into a zip that it may be given."""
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
    """Print the secret seed, and close the file to further games."""
    with open_results(file) as results:
        seed, commitment, closed = results.seed, results.meta("commitment"), results.meta("closed")
    if not closed:
        with open_store(file) as store:
            if store.meta("kind") == "competition" and not store.meta("complete"):
                raise InputError(
                    f"{file} is unfinished, and no game can be added once its seed is known. "
                    "Run `compete` again to finish it first."
                )
            store.note(closed=True)
    if as_json:
        print_json({"seed": seed, "commitment": commitment})
        return
    say(f"Seed: {seed}\nCommitment: {commitment}")
    say(f"Anybody can check them with: printf %s {shlex.quote(seed)} | shasum -a 256", "dim")
    say(f"{file} is now closed to further games.", "dim")
