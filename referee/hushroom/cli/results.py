"""hushroom standings, export, appeal and reveal"""

import json
import os
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from hushroom.cli.options import AsJson, ResultsFile
from hushroom.commands import standings as tables
from hushroom.commands.gradebook.command import Grading
from hushroom.commands.handout import note_deals_shown, reveal_seed
from hushroom.commands.outputs import replacing
from hushroom.commands.result import show
from hushroom.commands.terminal import console, print_blocks, print_json, say
from hushroom.errors import InputError
from hushroom.results import export as exports
from hushroom.results.appeal import find_team, pack_appeal
from hushroom.results.reader import open_results
from hushroom.results.rows import game_rows, move_rows, write_rows, write_rows_json
from hushroom.systems import system


def standings(file: ResultsFile, as_json: AsJson = False) -> None:
    show(tables.open_results(file), as_json=as_json)


def _grading(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Filling in a gradebook")


def export(
    file: ResultsFile,
    games: Annotated[bool, typer.Option("--games", help="A row for each team and game.")] = False,
    moves: Annotated[bool, typer.Option("--moves", help="A row for each decision.")] = False,
    course: Annotated[bool, typer.Option("--course", help="The course's own CSV.")] = False,
    superseded: Annotated[
        bool, typer.Option("--superseded", help="Also the games that no longer count.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="Write to this file.")] = None,
    as_json: AsJson = False,
    gradebook: Annotated[
        Path | None, _grading("BOOK.csv", "Print this gradebook, with a column filled in.")
    ] = None,
    column: Annotated[str | None, _grading("TITLE", "The assignment's column.")] = None,
    roster: Annotated[Path | None, _grading("ROSTER.csv", "Who is in each team.")] = None,
    first_points: Annotated[
        float | None, _grading("X", "For first place (default: the points possible, or 100).")
    ] = None,
    last_points: Annotated[
        float | None, _grading("X", "For last place (default: 60% of first place's).")
    ] = None,
    excluded_points: Annotated[
        float | None, _grading("X", "For an excluded team (default: 0).")
    ] = None,
) -> None:
    points = {"first": first_points, "last": last_points, "excluded": excluded_points}
    if gradebook:
        if games or moves or course or superseded or as_json:
            raise InputError(
                "--gradebook prints a gradebook. Leave out the flags of other exports."
            )
        if column is None:
            raise InputError('Which column? Add, for example, --column "Project 1".')
        _refuse_to_lose(gradebook, roster, out)
        _deliver(Grading(file, gradebook, column, roster, **points), out)
        return
    if any(each is not None for each in (column, roster, *points.values())):
        raise InputError(
            "A column, a roster and points need a gradebook. Add --gradebook BOOK.csv."
        )
    if games + moves + course > 1:
        raise InputError("--games, --moves and --course are different tables. Give only one.")
    if course and as_json:
        raise InputError("--course is a CSV of games already. Leave out --json.")
    if games or moves:
        _hand_out(file, "games" if games else "moves", out, superseded=superseded, as_json=as_json)
        return
    if superseded:
        raise InputError("Standings never include superseded games. Add --games to list them.")
    with open_results(file) as results, replacing(out) if out else nullcontext(sys.stdout) as sink:
        if course:
            exports.write_course_file(results, sink)
        elif as_json:
            print(json.dumps(tables.Standings(results, head_to_head=False).to_dict()), file=sink)
        else:
            exports.write_standings(results, sink)


def _hand_out(file: Path, table: str, out: Path | None, *, superseded: bool, as_json: bool) -> None:
    with open_results(file) as results:
        game, read = results.game.name, game_rows if table == "games" else move_rows
    with replacing(out) if out else nullcontext(sys.stdout) as sink:
        note_deals_shown(file, f"export --{table}")
        with open_results(file) as results:
            rows = read(results, superseded=superseded)
            if as_json:
                write_rows_json(game, table, rows, sink)
            else:
                write_rows(rows, sink)


def _refuse_to_lose(gradebook: Path, roster: Path | None, out: Path | None) -> None:
    for path in (path for path in (gradebook, roster) if path and path.is_file()):
        if os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno())):
            emptied = " The shell has emptied it, so get it again." * (not path.stat().st_size)
            raise InputError(
                f"The output goes to {path}, which is also to be read.{emptied} "
                "Use --out, which may name the gradebook itself."
            )
    if out and roster and out.resolve() == roster.resolve() != gradebook.resolve():
        raise InputError(f"{out} is the roster, and would be lost. Name another file.")


def _deliver(grading: Grading, out: Path | None) -> None:
    with replacing(out, "wb") if out else nullcontext(sys.stdout.buffer) as sink:
        sink.write(grading.to_bytes())
        sink.flush()
    print_blocks(grading.account(), console(stderr=True))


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
    say(f"Anybody can check them with: {system.shell().sha256_of(seed)}", "dim")
    say(f"{file} is now closed to further games.", "dim")
