"""Running one step of a bot's preparation, confined as its seat will be."""

import select
import time
from collections.abc import Sequence
from pathlib import Path

from hushroom.isolation.awake import AwakeClock
from hushroom.isolation.disk import size_of_a_copy
from hushroom.isolation.launch import Program
from hushroom.isolation.output import Log
from hushroom.isolation.tree import ProcessTree, descendants_of
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import MEGABYTE
from hushroom.submissions.toolchains import install_hint, missing_tool_in
from hushroom.submissions.unusable import Unusable
from hushroom.systems import system

STEP_SECONDS = 600
STEP_MEGABYTES = 4096
STEP_PROCESSES = 256
_WATCH_SECONDS = 0.25
_PAUSE_NS = 10 * 10**9
_LOG_BYTES = 16 * 1024


def run_step(
    title: str, program: Program, workspace: Workspace, network_files: Sequence[Path] | None = None
) -> None:
    """Run it with its folder writable. It gets the network only with `network_files`."""
    log = Log(_LOG_BYTES)
    try:
        child = workspace.isolation.start_step(program, STEP_MEGABYTES * MEGABYTE, network_files)
    except OSError as error:
        raise Unusable(f"{title} could not run {program.command[0]}: {error.strerror}.") from None
    output = child.output.fileno()
    tree = child.tree()
    clock = AwakeClock(_PAUSE_NS)
    began, watched = clock.now(), time.monotonic()
    try:
        while child.status() is None:
            if select.select([output], [], [], 0.02)[0]:
                data = child.output.read(65536) or b""
                log.add(data)
                time.sleep(0 if data else 0.002)
            if time.monotonic() > watched + _WATCH_SECONDS:
                if excess := _excess(tree, program.folder, (clock.now() - began) / 1e9):
                    raise Unusable(f"{title} {excess}.", log.text())
                watched = time.monotonic()
    finally:
        child.kill(descendants_of(child.pid) if child.status() is None else ())
        system.stop_blocking(child.output)
        enough = log.size + MEGABYTE
        while log.size < enough and (data := child.output.read(65536)):
            log.add(data)
        child.close()
    if child.status():
        reason = f"{title} {child.ending()}."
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
