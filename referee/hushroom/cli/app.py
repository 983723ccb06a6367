"""The list of commands. Only the one that is run is loaded."""

from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

# For each panel of the help, its commands: their modules, and what they do.
_PANELS = {
    "First steps": {
        "demo": ("demo", "Run a small competition of the bundled bots, and write its report."),
        "doctor": ("doctor", "Show what this machine can isolate and hold, and what it lacks."),
    },
    "Writing a bot": {
        "new": ("new", "Write a starter bot that plays legally as it stands."),
        "check": ("check", "Try a bot in the awkward cases, and say what to mend."),
        "play": ("play", "Play some games between bots, and show what they print."),
        "watch": ("watch", "Step through live games in a browser, or play a seat yourself."),
        "compare": ("play", "Play bots on the same deals, until it is clear which is better."),
        "tune": ("play", "Search for the best values of a bot's parameters."),
        "debug": ("debug", "Rerun one seat of a stored game, under your own debugger."),
    },
    "Running a class": {
        "compete": ("compete", "Run a class competition. Run it again to resume, or to add teams."),
        "standings": ("results", "Print the standings, even while the competition runs."),
        "export": ("results", "Print standings, games or moves, or fill in a gradebook."),
        "audit": ("audit", "Rescore every game, and look for partners who communicated."),
        "appeal": ("results", "Pack one team's own faults, logs and games into a zip for it."),
        "reveal": ("results", "Print the secret seed, and close the file to further games."),
    },
    "Looking at results": {
        "report": ("report", "Write standings, charts and replays as a site that opens from disk."),
        "replay": ("replay", "Show one stored game, whole or as one seat saw it."),
    },
    "Writing a game": {
        "new-game": ("games", "Write a package with a small game that works as it stands."),
        "check-game": ("games", "Test a game's rules, and name its author's mistakes."),
    },
}
COMMANDS = {name: facts for panel in _PANELS.values() for name, facts in panel.items()}


def load_command(name: str) -> Any:
    module, summary = COMMANDS[name]
    home = import_module(f"hushroom.cli.{module}")
    function: Callable[..., None] = getattr(home, name.replace("-", "_"))
    alone = typer.Typer(add_completion=False)
    alone.command(name, cls=_Command, help=summary)(function)
    return typer.main.get_command(alone)


def _with_bare_switches(parameters: list[Any]) -> list[Any]:
    """Typer's help shows `--json <bool>`, which reads as if a switch took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_switches(super().get_params(ctx))


class _Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        """In plain text, since loading Typer's boxes takes twice as long as all the rest."""
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        panels = {
            panel: [(name, summary) for name, (_, summary) in commands.items()]
            for panel, commands in _PANELS.items()
        }
        options = [
            (", ".join(each.opts), getattr(each, "help", "")) for each in self.get_params(ctx)
        ]
        for panel, rows in (panels | {"Options": options}).items():
            with formatter.section(panel):
                formatter.write_dl([(name.ljust(10), summary) for name, summary in rows])
        typer.echo(formatter.getvalue(), nl=False)  # as the boxes are: Typer prints nothing more
        formatter.buffer.clear()

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, listed, rest = super().resolve_command(ctx, args)
        return name, listed and load_command(str(name)), rest


app = typer.Typer(
    cls=_Group,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name in COMMANDS:
    app.command(name)(lambda: None)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hushroom {import_module('importlib.metadata').version('hushroom')}")
        raise typer.Exit


@app.callback()
def _hushroom(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A referee for bot competitions: one isolated process a seat, in any language."""
