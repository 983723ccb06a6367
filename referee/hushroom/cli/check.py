"""hushroom check"""

import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from hushroom.cli.options import BOT_HELP, AsJson, Flags, checked, with_flags
from hushroom.cli.terminal import Display, print_json, say
from hushroom.commands.check.checker import Terms, check_bot
from hushroom.commands.check.report import Finding, Report
from hushroom.commands.settings import SANDBOX, conditions_from
from hushroom.commands.venue import open_venue
from hushroom.games import Setting
from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.text import counted, one_line

_SETTINGS = (
    Setting("games", int, 3, "ordinary games in each case", 1, 1000),
    Setting("seed", str | int, "check", "give another to try other deals"),
    SANDBOX,
    Setting("workers", int, None, "has no effect: cases are played one at a time", 1),
)
_MOST_FINDINGS_SHOWN = 8


@with_flags(_SETTINGS)
def check(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    game_name: Annotated[str, typer.Option("--game", help="The game that it plays.")],
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    """Try a bot in the awkward cases, as a competition would run it, and say what to mend."""
    game, values = find_game(game_name), checked(flags, _SETTINGS)
    terms = Terms(game, conditions_from(values), str(values["seed"]), values["games"])
    display = Display()
    with open_venue(values["sandbox"], display) as workspace, display:
        report = check_bot(bot, terms, workspace, display)
    if as_json:
        facts = {"game": game.name, "seed": terms.seed, "isolation": workspace.isolation}
        print_json({**facts, "passed": not report.findings, **asdict(report)})
    else:
        _print_report(bot, report, terms.conditions)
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
