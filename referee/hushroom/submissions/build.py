"""From a snapshot to a program that is ready to run on this machine."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hushroom.games.course import beginning_of
from hushroom.isolation.launch import Program
from hushroom.isolation.managers import find_program
from hushroom.isolation.runtime import OUR_PACKAGES, PROMISED_LIBRARIES
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import bundled, requirements, shadows, toolchains
from hushroom.submissions.binaries import refuse_foreign
from hushroom.submissions.dependencies import node_modules, python_libraries
from hushroom.submissions.files import write_files
from hushroom.submissions.outline import Outline, outline_of
from hushroom.submissions.parameters import values_for
from hushroom.submissions.snapshot import Snapshot
from hushroom.submissions.step import run_step
from hushroom.submissions.unusable import Unusable
from hushroom.systems import system

_PYTHON = re.compile(r"(pyw?|pythonw?(3(\.\d+)?)?)(\.exe)?", re.IGNORECASE)
_VERSION_FLAG = re.compile(r"-(3|V:)[\w.-]*")
_SHIM = b'#!/bin/sh\ncase $1 in -3*|-V:*) shift ;; esac\nexec python "$@"\n'
# Once, and not at every seat's start. It is confined because a short file can take hours.
_COMPILE = ("python", "-IS", "-Werror", "-m", "compileall", "-q", ".")
_WORTH_COMPILING = range(4_000, 2_000_000)


def build(snapshot: Snapshot, workspace: Workspace) -> Program:
    """Unpack it, install its dependencies and run its build. Raises Unusable."""
    manifest, files = snapshot.manifest, snapshot.files()
    if manifest.transport == "socket" and not system.Port.is_private:
        raise Unusable(
            "It is handed a Unix socket, as Java bots are. Run Hushroom in WSL for this."
        )
    folder = Path(tempfile.mkdtemp(dir=workspace.root))
    write_files(files, folder)
    outline = outline_of(manifest, files)
    aliases = _python_aliases(outline, manifest.transport)
    for command in filter(None, (manifest.build, manifest.run)):
        _require_program(_resolved(command, folder, aliases)[0])
    tools = toolchains.toolchain_for(name for name in outline.programs if name not in aliases)
    libraries = python_libraries(outline, workspace)
    modules = node_modules(outline, workspace)
    for place, installed in modules.items():
        system.link_folder(folder / place / "node_modules", installed)
    shims = [Path(tempfile.mkdtemp(dir=workspace.root))] if aliases else []
    for place_on_path in shims:  # so that the names work in scripts too
        write_files(dict.fromkeys(aliases, _SHIM), place_on_path)
    program = Program(
        snapshot.hash,
        manifest.run,
        folder,
        reads=(*shims, *tools.reads, *libraries, *modules.values()),
        path=(*shims, *tools.path, *(installed / ".bin" for installed in modules.values())),
        python_path=libraries,
        variables=tools.variables,
        parameters=values_for(manifest.parameters, {}),
    )
    program = shadows.guarded(program, outline)
    if manifest.build:
        title = f"Its build, `{toolchains.shown(manifest.build)}`,"
        command = _resolved(manifest.build, folder, aliases)
        run_step(title, replace(program, command=command), workspace)
    run = shadows.with_its_folder(_resolved(manifest.run, folder, aliases), files)
    if "/" in run[0] and not (folder / run[0]).exists():
        reason = f"Its `run` names {run[0]}, which is not among its files, nor built."
        raise Unusable(" ".join([reason, *manifest.warnings]))  # `build` may be misspelt
    refuse_foreign(run[0].removeprefix("./"), beginning_of(folder / run[0]))
    if manifest.transport != "zeromq":
        run = ("python", "-P", "-m", "hushroom_sdk.bridge", manifest.transport, "--", *run)
        return replace(program, command=run)
    code = [data for name, data in files.items() if name.endswith(".py")]
    if run[0] in toolchains.PYTHONS and sum(map(len, code)) in _WORTH_COMPILING:
        with suppress(Unusable):  # the seat will meet the same error or warning, and show it
            run_step("Compiling", replace(program, command=_COMPILE), workspace)
    uses_numpy = any(b"numpy" in data for data in code + bundled.code_run_by(run))
    return replace(program, command=run, uses_numpy=uses_numpy)


def _python_aliases(outline: Outline, transport: str) -> list[str]:
    """Names such as `py` and `python3.12` that are to mean the Python which every bot is promised.

    A version that this machine has is left to a bot that needs none of our Python's libraries.
    """
    names = [name for name in outline.programs if _PYTHON.fullmatch(name)]
    if not names or transport != "stdio" or requirements.at_the_top(outline.files):
        return names
    promised = outline.imports() & {*OUR_PACKAGES, *PROMISED_LIBRARIES.values()}
    return [name for name in names if promised or find_program(name) is None]


def _require_program(name: str) -> None:
    may_be_its_own = "/" in name and not name.startswith("/")
    if name not in toolchains.PYTHONS and not may_be_its_own and shutil.which(name) is None:
        raise Unusable(f"It needs {name}, which is not installed. {toolchains.install_hint(name)}")


def _resolved(command: tuple[str, ...], folder: Path, aliases: list[str]) -> tuple[str, ...]:
    """People write `run = "bot.py"` or `run = "start.sh"`, and mean their own file."""
    first, rest = command[0], command[1:]
    own = folder / first
    if not os.path.isfile(own):
        # A path such as .venv/bin/python is on its author's machine alone.
        place, _, name = first.replace("\\", "/").rpartition("/")
        if first in aliases or (place and _PYTHON.fullmatch(name)):
            return ("python", *(rest[1:] if rest and _VERSION_FLAG.fullmatch(rest[0]) else rest))
        if first.endswith(".exe"):
            return _resolved((first.removesuffix(".exe"), *rest), folder, aliases)
        return command
    if first.startswith("/"):
        return command
    if own.suffix == ".py":
        return ("python", first, *rest)
    if own.suffix == ".sh" and not beginning_of(own).startswith(b"#!"):
        return ("sh", first, *rest)
    return command if "/" in first else (f"./{first}", *rest)
