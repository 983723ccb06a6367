"""hushroom check"""

import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, AsJson, with_flags
from hushroom.commands.check.checker import CheckOptions, check_bot
from hushroom.commands.check.report import Finding, Report
from hushroom.commands.progress import Display
from hushroom.commands.settings import Flags, read_flags
from hushroom.commands.terminal import print_json, say
from hushroom.commands.workspace import open_workspace_for
from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.text import counted, one_line

_MOST_FINDINGS_SHOWN = 8


@with_flags(CheckOptions, lambda _: ())
def check(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    game_name: Annotated[str, typer.Option("--game", help="The game that it plays.")],
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    game, settings = find_game(game_name), read_flags(flags, CheckOptions)
    with Display() as display, open_workspace_for(settings.options.sandbox, display) as workspace:
        report = check_bot(bot, game, settings, workspace, display)
    if as_json:
        seed, isolation = str(settings.options.seed), workspace.isolation.name
        facts = {"game": game.name, "seed": seed, "isolation": isolation}
        print_json({**facts, "passed": not report.findings, **asdict(report)})
    else:
        _print_report(bot, report, settings.conditions)
    if report.findings:
        raise typer.Exit(1)


def _print_report(bot: str, report: Report, conditions: Conditions) -> None:
    for case in report.cases if report.decisions else ():
        if case.faults:
            say(
                f"FAILED   {case.case}: {counted(case.faults, 'fault')} in game {case.games}", "red"
            )
        elif case.games:
            say(f"ok       {case.case}: {counted(case.games, 'game')}")
        else:
            say(f"skipped  {case.case}", "dim")
    for finding in report.findings[:_MOST_FINDINGS_SHOWN]:
        _print_finding("Problem", finding, "bold red")
    if report.findings[_MOST_FINDINGS_SHOWN:]:
        say("\nMend these first. --json lists the rest.")
    for warning in report.warnings:
        _print_finding("Warning", warning, "bold yellow")
    say("")
    _print_measurements(report, conditions)
    if report.findings:
        say(f"{one_line(bot)} failed: {counted(len(report.findings), 'problem')}.", "bold red")
    else:
        warned = f", with {counted(len(report.warnings), 'warning')}" if report.warnings else ""
        say(f"{one_line(bot)} passed{warned}.", "bold green")


def _print_finding(heading: str, finding: Finding, style: str) -> None:
    say(f"\n{heading}: {one_line(finding.message)}", style)
    if finding.where:
        often = f" ({finding.count:,} times in all)" if finding.count > 1 else ""
        say(f"  Where: {finding.where}{often}")
    if finding.output:
        say(textwrap.indent(finding.output, "  | ", lambda _: True), "dim")
    say("  Fix: " + finding.remedy.replace("\n", "\n       "))


def _print_measurements(report: Report, conditions: Conditions) -> None:
    if report.startup_seconds is not None:
        say(f"Start-up: {report.startup_seconds:.2f} s, of {conditions.startup_time:g} s allowed")
    if slowest := report.slowest_decision:
        say(
            f"Slowest decision: {slowest.seconds * 1000:,.1f} ms, of "
            f"{slowest.allowed_seconds * 1000:,.0f} ms allowed ({slowest.where})"
        )
    if report.reproducible is not None:
        say(f"Reproducible: {'yes' if report.reproducible else 'no'}")
