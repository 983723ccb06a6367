"""From a snapshot to a program that is ready to run on this machine."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import toolchains
from hushroom.submissions.dependencies import node_modules, python_libraries
from hushroom.submissions.snapshot import Snapshot, write_files
from hushroom.submissions.step import run_step
from hushroom.submissions.unusable import Unusable


def build(snapshot: Snapshot, workspace: Workspace) -> Program:
    """Unpack it, install its dependencies and run its build. Raises Unusable."""
    manifest, files = snapshot.manifest, snapshot.files()
    folder = Path(tempfile.mkdtemp(dir=workspace.root))
    write_files(files, folder)
    for command in filter(None, (manifest.build, manifest.run)):
        _require_program(command[0], folder)
    programs = toolchains.programs_in(manifest.build, folder)
    path, reads = toolchains.folders_for(programs + toolchains.programs_in(manifest.run, folder))
    libraries = python_libraries(files, workspace)
    if modules := node_modules(files, workspace):
        (folder / "node_modules").symlink_to(modules)
        path.append(modules / ".bin")
    program = Program(
        snapshot.hash,
        manifest.run,
        folder,
        reads=(*reads, *filter(None, (libraries, modules))),
        path=tuple(path),
        python_path=(libraries,) if libraries else (),
    )
    if manifest.build:
        title = f"Its build, `{toolchains.shown(manifest.build)}`,"
        run_step(title, replace(program, command=_resolved(manifest.build, folder)), workspace)
    run = _resolved(manifest.run, folder)
    if "/" in run[0] and not (folder / run[0]).exists():
        raise Unusable(f"Its `run` names {run[0]}, which is not among its files, nor built.")
    if manifest.transport != "zeromq":
        run = ("python", "-P", "-m", "hushroom_sdk.bridge", manifest.transport, "--", *run)
    return replace(program, command=run)


def _require_program(name: str, folder: Path) -> None:
    may_be_its_own = ("/" in name and not name.startswith("/")) or (folder / name).is_file()
    if name not in ("python", "python3") and not may_be_its_own and shutil.which(name) is None:
        raise Unusable(f"It needs {name}, which is not installed. {toolchains.install_hint(name)}")


def _resolved(command: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    """People write `run = "bot.py"` or `run = "start.sh"`, and mean their own file."""
    first, rest = command[0], command[1:]
    own = folder / first
    if first.startswith("/") or not own.is_file():
        return command
    with own.open("rb") as file:
        has_shebang = file.read(2) == b"#!"
    if own.suffix == ".py":
        return ("python", first, *rest)
    if own.suffix == ".sh" and not has_shebang:
        return ("sh", first, *rest)
    return command if "/" in first else (f"./{first}", *rest)
