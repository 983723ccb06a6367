"""hushroom audit"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hushroom.cli.options import AsJson, ResultsFile
from hushroom.cli.terminal import Display, print_json, say
from hushroom.commands.settings import MOST_GAMES, SANDBOX, WORKERS, flag, worker_count
from hushroom.commands.venue import open_venue
from hushroom.errors import HushroomError, InputError
from hushroom.games import Setting
from hushroom.results.appeal import find_team
from hushroom.results.database import connect_to_annotate
from hushroom.results.reader import Results, Team, open_results
from hushroom.results.store import Store
from hushroom.running.pool import LocalPool
from hushroom.text import counted, one_line
from hushroom.userfiles import check_settings

if TYPE_CHECKING:
    from hushroom.commands.audit.auditor import Auditor, Verdict

_GAMES = Setting("games", int, None, "games to replay in each sampled lineup", 1, MOST_GAMES)
_STYLES = {"clean": "green", "not-reproducible": "yellow", "suspect": "bold red"}
_MOST_MISMATCHES_SHOWN = 20


def audit(
    file: ResultsFile,
    team: Annotated[
        list[str] | None, typer.Option(help="Replay only this team. It may be repeated.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="Games to replay in each sampled lineup (default: 10 to 100)."),
    ] = None,
    sandbox: Annotated[str, typer.Option(help="Auto, required or off.")] = "auto",
    workers: Annotated[
        int | None, typer.Option(help="Tables played at once (default: one a core).")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rescore every game, and look for partners who communicated."""
    from hushroom.commands.audit.auditor import Auditor

    given = {"games": games, "sandbox": sandbox, "workers": workers}
    flags = {name: value for name, value in given.items() if value is not None}
    values = check_settings(flags, (_GAMES, SANDBOX, WORKERS), flag)
    with open_results(file) as results:
        teams = _chosen_teams(results, team)
        with (
            Display() as display,
            open_venue(values["sandbox"], display, [file.resolve().parent]) as workspace,
            LocalPool(workspace, worker_count(values)) as pool,
        ):
            auditor = Auditor(file, results, workspace, pool, display)
            auditor.rescore()
            verdicts = [auditor.judge(each, games) for each in teams]
        game = results.game.name
    _keep(file, verdicts)
    if as_json:
        facts = {"game": game, "isolation": workspace.isolation, "rescored": auditor.games_rescored}
        mismatches = [mismatch._asdict() for mismatch in auditor.mismatches]
        print_json({**facts, "mismatches": mismatches, "teams": [v._asdict() for v in verdicts]})
    else:
        _print(auditor, verdicts)
    if auditor.mismatches or any(each.verdict == "suspect" for each in verdicts):
        raise typer.Exit(1)


def _chosen_teams(results: Results, names: Sequence[str] | None) -> list[Team]:
    if not results.game_count():
        raise InputError("The results file holds no games yet, so there is nothing to audit.")
    if not names:
        return [team for team in results.teams() if not team.exclusion and team.role != "house"]
    teams = [find_team(results, name) for name in dict.fromkeys(names)]
    for team in teams:
        if team.exclusion:
            raise InputError(f"{team.team} was excluded, so it has no games to audit.")
    return teams


def _keep(file: Path, verdicts: Sequence["Verdict"]) -> None:
    try:
        if not (
            os.access(file, os.W_OK) and file.stat().st_mode & 0o222
        ):  # root may write anything
            raise HushroomError(f"{file} is read-only.")
        with connect_to_annotate(file) as connection:
            Store(connection).set_verdicts([verdict._asdict() for verdict in verdicts])
    except HushroomError as error:
        say(f"The verdicts are not stored, so the report will lack them. {error}", stderr=True)


def _print(auditor: "Auditor", verdicts: Sequence["Verdict"]) -> None:
    mismatches = auditor.mismatches
    summary = "The file does not add up:" if mismatches else "Every score matches its moves."
    say(f"Rescored {counted(auditor.games_rescored, 'game')}. {summary}")
    for game, problem in mismatches[:_MOST_MISMATCHES_SHOWN]:
        say(one_line(f"  {'' if game is None else f'game {game}: '}{problem}"), "red")
    if len(mismatches) > _MOST_MISMATCHES_SHOWN:
        say(f"  and {len(mismatches) - _MOST_MISMATCHES_SHOWN:,} more, which --json lists")
    for team, verdict, evidence, _ in verdicts:
        say(f"\n{one_line(team)}: {verdict}", _STYLES[verdict])
        for sentence in evidence:
            say(f"  {one_line(sentence)}")
    if any(each.verdict == "not-reproducible" for each in verdicts):
        say("\nnot-reproducible is no accusation: unseeded chance or a timed search causes it.")
    if any(each.verdict == "suspect" for each in verdicts):
        say("\nRead a suspect's code before you act.")
