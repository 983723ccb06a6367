"""hushroom audit"""

from typing import Annotated

import typer

from hushroom.cli.options import AsJson, ResultsFile, with_flags
from hushroom.commands.audit.command import AuditOptions, audit_file
from hushroom.commands.result import show
from hushroom.commands.settings import Flags, read_flags


@with_flags(AuditOptions)
def audit(
    file: ResultsFile,
    team: Annotated[
        list[str] | None, typer.Option(help="Replay only this team. It may be repeated.")
    ] = None,
    as_json: AsJson = False,
    *,
    flags: Flags,
) -> None:
    found = audit_file(file, team or [], read_flags(flags, AuditOptions).options)
    show(found, as_json=as_json)
    if found.mismatches or found.has("suspect"):
        raise typer.Exit(1)
