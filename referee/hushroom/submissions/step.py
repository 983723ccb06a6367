"""Running one step of a bot's preparation, confined as its seat will be."""

import os
import select
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from hushroom.isolation import launch
from hushroom.isolation.disk import size_of_a_copy
from hushroom.isolation.janitor import remove_folder
from hushroom.isolation.launch import BOT_FOLDER, Program
from hushroom.isolation.output import Log
from hushroom.isolation.sandbox import Confinement
from hushroom.isolation.tree import ProcessTree
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import MEGABYTE
from hushroom.submissions.toolchains import install_hint, missing_tool_in
from hushroom.submissions.unusable import Unusable

STEP_SECONDS = 600
STEP_MEGABYTES = 4096
STEP_PROCESSES = 256
_WATCH_SECONDS = 0.25
_LOG_BYTES = 16 * 1024


def run_step(
    title: str,
    program: Program,
    workspace: Workspace,
    *,
    variables: Mapping[str, str] | None = None,
    network_files: Sequence[Path] | None = None,
) -> None:
    """Run it with its folder writable. It gets the network only with `network_files`."""
    confinement = Confinement(
        BOT_FOLDER,
        STEP_MEGABYTES * MEGABYTE,
        readable={path: path for path in network_files or ()},
        writable={BOT_FOLDER: program.folder},
        network=network_files is not None,
    )
    log = Log(_LOG_BYTES)
    scratch = Path(tempfile.mkdtemp(dir=workspace.root))
    try:
        process = launch.launch(program, workspace, confinement, variables or {}, scratch)
    except OSError as error:
        raise Unusable(f"{title} could not run {program.command[0]}: {error.strerror}.") from None
    assert process.stdout is not None
    output = process.stdout.fileno()
    tree = ProcessTree(process.pid, wrappers=0)
    began = watched = time.monotonic()
    try:
        while process.poll() is None:
            if select.select([output], [], [], 0.02)[0]:
                data = os.read(output, 65536)
                log.add(data)
                time.sleep(0 if data else 0.002)
            if time.monotonic() > watched + _WATCH_SECONDS:
                if excess := _excess(tree, program.folder, time.monotonic() - began):
                    raise Unusable(f"{title} {excess}.", log.text())
                watched = time.monotonic()
    finally:
        launch.kill(process, launch.descendants_of(process.pid) if process.poll() is None else ())
        os.set_blocking(output, False)
        log.add(process.stdout.read(MEGABYTE) or b"")
        process.stdout.close()
        remove_folder(str(scratch))
    if process.returncode:
        reason = (
            f"{title} {launch.describe_exit(process.returncode, sandboxed=workspace.sandboxed)}."
        )
        if tool := missing_tool_in(log.text()):
            reason += f" It needs {tool}. {install_hint(tool)}"
        raise Unusable(reason, log.text())


def _excess(tree: ProcessTree, folder: Path, seconds: float) -> str | None:
    survey = tree.survey()
    if seconds > STEP_SECONDS:
        return f"took more than {STEP_SECONDS} s"
    if survey.processes > STEP_PROCESSES:
        return f"ran more than {STEP_PROCESSES} processes"
    if survey.memory > STEP_MEGABYTES * MEGABYTE:
        return f"used more than {STEP_MEGABYTES} MB of memory"
    if size_of_a_copy(folder) > STEP_MEGABYTES * MEGABYTE:
        return f"wrote more than {STEP_MEGABYTES} MB"
    return None
