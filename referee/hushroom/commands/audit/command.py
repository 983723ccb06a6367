"""The function behind `hushroom audit`."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hushroom.commands.audit.auditor import Auditor, Verdict
from hushroom.commands.audit.rescore import Mismatch
from hushroom.commands.progress import Display
from hushroom.commands.result import Blocks, Result
from hushroom.commands.settings import MachineOptions
from hushroom.commands.terminal import Line
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import HushroomError, InputError
from hushroom.games.settings import setting
from hushroom.results import remarks
from hushroom.results.appeal import find_team
from hushroom.results.reader import Results, Team, open_results
from hushroom.results.standings import DivisionTable, clash_rows, standings
from hushroom.results.store import open_to_annotate
from hushroom.running.pool import LocalPool
from hushroom.running.schedule import MOST_GAMES
from hushroom.text import counted, one_line

_STYLES = {"clean": "green", "not-reproducible": "yellow", "suspect": "bold red"}
_MOST_MISMATCHES_SHOWN = 20


@dataclass(frozen=True)
class AuditOptions(MachineOptions):
    games: int | None = setting(
        None, "games to replay in each sampled lineup (default: 10 to 100)", 1, MOST_GAMES
    )


@dataclass(frozen=True)
class Audit(Result):
    game: str
    isolation: str
    rescored: int
    mismatches: list[Mismatch]
    teams: list[Verdict]
    clashes: list[dict[str, Any]]

    def has(self, verdict: str) -> bool:
        return any(each.verdict == verdict for each in self.teams)

    def to_dict(self) -> dict[str, Any]:
        lists = ("mismatches", "teams")
        return vars(self) | {key: [each._asdict() for each in vars(self)[key]] for key in lists}

    def _blocks(self) -> Blocks:
        summary = (
            "The file does not add up:" if self.mismatches else "Every score matches its moves."
        )
        yield Line(f"Rescored {counted(self.rescored, 'game')}. {summary}")
        for game, problem in self.mismatches[:_MOST_MISMATCHES_SHOWN]:
            yield Line(one_line(f"  {'' if game is None else f'game {game}: '}{problem}"), "red")
        if more := self.mismatches[_MOST_MISMATCHES_SHOWN:]:
            yield Line(f"  and {len(more):,} more, which --json lists")
        if any(game is not None for game, _ in self.mismatches):
            yield Line("Either the file was changed, or the game's rules were.")
        for team, verdict, evidence, _ in self.teams:
            named = any(team in (clash["team"], clash["other"]) for clash in self.clashes)
            headline = f"\n{one_line(team)}: {verdict}{', but one of a clashing pair' * named}"
            yield Line(headline, "yellow" if named and verdict == "clean" else _STYLES[verdict])
            yield from (Line(f"  {one_line(sentence)}") for sentence in evidence)
        if self.has("not-reproducible"):
            causes = "unseeded chance or a timed search causes it"
            yield Line(f"\nnot-reproducible is no accusation: {causes}.")
        if self.clashes:
            yield Line(
                "\nA clash can be an accident, or one bot stalling the other: watch their games."
            )
        if self.has("suspect"):
            yield Line("\nRead a suspect's code before you act.")


def audit_file(file: Path, names: Sequence[str], options: AuditOptions) -> Audit:
    with open_results(file) as results, Display() as display:
        results.refuse_other_version()
        teams, game = _chosen_teams(results, names), results.game.name
        with (
            open_workspace_for(options.sandbox, display, [file.resolve().parent]) as workspace,
            LocalPool(workspace, options.worker_count) as pool,
        ):
            auditor = Auditor(file, results, workspace, pool, display)
            auditor.rescore()
            verdicts = [auditor.judge(each, options.games) for each in teams]
        tables = standings(results)
    verdicts = [
        each._replace(evidence=[*each.evidence, *_clashes(each.team, tables)]) for each in verdicts
    ]
    chosen = {team.team for team in teams}
    clashes = [each for each in clash_rows(tables) if chosen & {each["team"], each["other"]}]
    try:
        if not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222):  # root can write it
            raise HushroomError(f"{file} is read-only.")
        with open_to_annotate(file) as store:
            store.set_verdicts([verdict._asdict() for verdict in verdicts])
    except HushroomError as error:
        display.note(f"The verdicts are not stored, so the report will lack them. {error}")
    isolation = workspace.isolation.name
    return Audit(game, isolation, auditor.games_rescored, auditor.mismatches, verdicts, clashes)


def _clashes(team: str, tables: Sequence[DivisionTable]) -> Iterator[str]:
    """A bot that stalls one rival plays just as it would alone, so replaying it shows nothing."""
    for division, rows in tables:
        yield from (f"{division.title}: {text}" for text in remarks.clashes(rows, team))


def _chosen_teams(results: Results, names: Sequence[str]) -> list[Team]:
    if not results.game_count():
        raise InputError("The results file holds no games yet, so there is nothing to audit.")
    if not names:
        return [team for team in results.teams() if not team.exclusion and team.role != "house"]
    teams = [find_team(results, name) for name in dict.fromkeys(names)]
    for team in teams:
        if team.exclusion:
            raise InputError(f"{team.team} was excluded, so it has no games to audit.")
    return teams
