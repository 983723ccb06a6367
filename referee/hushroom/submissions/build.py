"""From a snapshot to a program that is ready to run on this machine."""

import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import pythons, shadows, toolchains
from hushroom.submissions.binaries import refuse_foreign_file
from hushroom.submissions.dependencies import node_modules, python_libraries
from hushroom.submissions.outline import outline_of
from hushroom.submissions.snapshot import Snapshot, write_files
from hushroom.submissions.step import run_step
from hushroom.submissions.unusable import Unusable


def build(snapshot: Snapshot, workspace: Workspace) -> Program:
    """Unpack it, install its dependencies and run its build. Raises Unusable."""
    manifest, files = snapshot.manifest, snapshot.files()
    folder = Path(tempfile.mkdtemp(dir=workspace.root))
    write_files(files, folder)
    outline = outline_of(manifest, files)
    aliases = pythons.aliases(outline, manifest.transport)
    for command in filter(None, (manifest.build, manifest.run)):
        _require_program(_resolved(command, folder, aliases)[0])
    tools = toolchains.toolchain_for(name for name in outline.programs if name not in aliases)
    libraries = python_libraries(outline, workspace)
    modules = node_modules(outline, workspace)
    for place, installed in modules.items():
        (folder / place / "node_modules").symlink_to(installed)
    shims = pythons.write_shims(aliases, workspace)
    program = Program(
        snapshot.hash,
        manifest.run,
        folder,
        reads=(*shims, *tools.reads, *libraries, *modules.values()),
        path=(*shims, *tools.path, *(installed / ".bin" for installed in modules.values())),
        python_path=libraries,
        variables=tools.variables,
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
    refuse_foreign_file(run[0], folder)
    if manifest.transport != "zeromq":
        run = ("python", "-P", "-m", "hushroom_sdk.bridge", manifest.transport, "--", *run)
    return replace(program, command=run)


def _require_program(name: str) -> None:
    may_be_its_own = "/" in name and not name.startswith("/")
    if name not in toolchains.PYTHONS and not may_be_its_own and shutil.which(name) is None:
        raise Unusable(f"It needs {name}, which is not installed. {toolchains.install_hint(name)}")


def _resolved(command: tuple[str, ...], folder: Path, aliases: list[str]) -> tuple[str, ...]:
    """People write `run = "bot.py"` or `run = "start.sh"`, and mean their own file."""
    first, rest = command[0], command[1:]
    own = folder / first
    if not os.path.isfile(own):
        if first in aliases or pythons.is_path_to_python(first):
            return ("python", *pythons.without_version(rest))
        if first.endswith(".exe"):
            return _resolved((first.removesuffix(".exe"), *rest), folder, aliases)
        return command
    if first.startswith("/"):
        return command
    with own.open("rb") as file:
        has_shebang = file.read(2) == b"#!"
    if own.suffix == ".py":
        return ("python", first, *rest)
    if own.suffix == ".sh" and not has_shebang:
        return ("sh", first, *rest)
    return command if "/" in first else (f"./{first}", *rest)
