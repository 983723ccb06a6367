"""The list of commands."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from hushroom.cli.audit import audit
from hushroom.cli.check import check
from hushroom.cli.compare import compare
from hushroom.cli.compete import compete
from hushroom.cli.debug import debug
from hushroom.cli.demo import demo
from hushroom.cli.doctor import doctor
from hushroom.cli.new import new
from hushroom.cli.play import play
from hushroom.cli.replay import replay
from hushroom.cli.report import report
from hushroom.cli.results import appeal, export, reveal, standings

_COMMANDS: dict[str, list[Callable[..., object]]] = {
    "First steps": [demo, doctor],
    "Writing a bot": [new, check, play, compare, debug],
    "Running a class": [compete, standings, export, audit, appeal, reveal],
    "Looking at results": [report, replay],
}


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
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_switches(super().get_params(ctx))


app = typer.Typer(
    cls=_Group,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(cls=_Command, rich_help_panel=panel)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hushroom {version('hushroom')}")
        raise typer.Exit


@app.callback()
def _hushroom(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A referee for bot competitions: one isolated process a seat, in any language."""
