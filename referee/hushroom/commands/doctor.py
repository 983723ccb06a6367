"""What this machine offers Hushroom, and the remedy for each lack."""

import re
import shutil
import subprocess
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

from hushroom.errors import HushroomError
from hushroom.isolation import cgroups, temporary
from hushroom.isolation.capacity import (
    Bound,
    default_workers,
    descriptor_bound,
    shared_bounds,
    usable_cores,
)
from hushroom.isolation.forked import FORK_VARIABLE, Forked
from hushroom.isolation.sandbox import lacking_options, sandbox_problem
from hushroom.isolation.tree import can_measure_waiting
from hushroom.isolation.workspace import open_workspace
from hushroom.running.cluster import INSTALL_DASK
from hushroom.submissions.toolchains import install_hint
from hushroom.systems import system
from hushroom.text import counted

_BIG_ROOM = 1000
_TOOL_SECONDS = 30
_TOOLS = {
    "java": ("javac", "java"),
    "javascript": ("node", "npm"),
    "c": ("cc", "pkg-config"),
    "shell": ("jq",),
}
_OLDEST = {"javac": 17, "java": 17, "node": 18}
_C_LIBRARIES = {"zmq.h": ("libzmq",), "msgpack.h": ("msgpack-c", "msgpack")}


class Feature(NamedTuple):
    name: str
    found: str
    remedy: str | None = None
    """None if nothing is lacking."""


def features() -> list[Feature]:
    machine = [_sandbox(), *_start(), _clock(), _seats(), _temporary_folder(), *_stack()]
    return [*machine, *map(_language, _TOOLS), _curve(), _dask()]


def seat_bound() -> Bound:
    return min(descriptor_bound(), *shared_bounds())


def _sandbox() -> Feature:
    if problem := sandbox_problem():
        *causes, remedy = re.split(r"(?<=\.) (?=[A-Z])", problem)
        exposed = "Bots can reach your files, the network and each other"
        return Feature("sandbox", f"{exposed}: {' '.join(causes)}", f"{remedy}.")
    found = "Seats are kept from your files, the network and each other."
    if lacking := lacking_options():
        gap = f"This bubblewrap has no {' or '.join(lacking)}, so scratch space has no hard cap."
        return Feature("sandbox", f"{found} {gap}", "Install bubblewrap 0.8 or later.")
    return Feature("sandbox", found)


def _start() -> list[Feature]:
    try:
        with open_workspace("required") as workspace:
            isolation = workspace.isolation
            problem = isolation.problem() if isinstance(isolation, Forked) else None
    except HushroomError:
        return []  # the sandbox or the temporary folder is lacking, and has its own row
    plain = "Each Python seat starts a new interpreter, which is slower but plays the same games"
    if not isinstance(isolation, Forked):
        return [Feature("start", f"{plain}: {FORK_VARIABLE} is off.")]
    if problem:
        remedy = "Let programs inside bubblewrap make namespaces, which AppArmor may forbid."
        return [Feature("start", f"{plain}. Forking failed ({problem}).", remedy)]
    return [Feature("start", "Python seats are forked from a prepared interpreter.")]


def _clock() -> Feature:
    if can_measure_waiting():
        return Feature("clock", "A move is not charged for waiting for a processor.")
    return Feature(
        "clock",
        "Moves are timed by the wall clock, so a busy machine can cause timeouts.",
        "Keep the machine quiet, or use a Linux that has /proc/PID/schedstat.",
    )


def _seats() -> Feature:
    bound, cores = seat_bound(), counted(len(usable_cores()), "core")
    found = f"{bound.seats:,} light Python bots fit in {bound.cause}, on {cores}."
    if (quota := cgroups.cpu_quota()) and quota < len(usable_cores()):
        workers = counted(default_workers(), "worker")
        found += f" A CPU quota allows the time of {quota:.3g}, so the default is {workers}."
    remedy = f"{bound.remedy}, to play a room of {_BIG_ROOM:,}."
    return Feature("seats", found, remedy if bound.seats < _BIG_ROOM else None)


def _stack() -> list[Feature]:
    found, _, remedy = (system.stack_problem() or "").rpartition(". ")
    return [Feature("stack", f"{found}.", remedy)] if found else []


def _temporary_folder() -> Feature:
    try:
        folder, passed_over = temporary.choose_temporary()
    except HushroomError as error:
        found = str(error).removesuffix(f" {temporary.REMEDY}")
        return Feature("temporary folder", found, temporary.REMEDY)
    return Feature(
        "temporary folder", " ".join([f"Bots are built and run in {folder}.", *passed_over])
    )


def _language(language: str) -> Feature:
    found = []
    for tool in _TOOLS[language]:
        # By running it, since macOS has stubs for compilers that are not installed.
        printed = _output_of(tool, "-version" if language == "java" else "--version")
        if printed is None:
            state = "does not run" if shutil.which(tool) else "is not installed"
            return Feature(language, f"{tool} {state}.", install_hint(tool))
        number = re.search(r"(\d+)(\.\d+)*", printed)
        found.append(f"{tool} {number[0]}" if number else tool)
        if number and int(number[1]) < _OLDEST.get(tool, 0):
            remedy = f"Install version {_OLDEST[tool]} or later."
            return Feature(language, f"{found[-1]} is too old for the SDK.", remedy)
    for header, names in _C_LIBRARIES.items() if language == "c" else ():
        if all(_output_of("pkg-config", "--exists", name) is None for name in names):
            return Feature(language, f"{header} is not installed.", install_hint(header))
    return Feature(language, ", ".join(found))


def _curve() -> Feature:
    import zmq

    if zmq.has("curve"):
        return Feature("remote seats", f"ZeroMQ {zmq.zmq_version()} has CURVE, for --listen.")
    remedy = "Install pyzmq's wheel: `pip install --force-reinstall --only-binary pyzmq pyzmq`."
    return Feature("remote seats", "This ZeroMQ has no CURVE, which --listen needs.", remedy)


def _dask() -> Feature:
    try:
        return Feature("cluster", f"Dask {version('distributed')}, for --scheduler.")
    except PackageNotFoundError:
        found = "Dask is not installed. Only --scheduler needs it."
        return Feature("cluster", found, f"{INSTALL_DASK}.")


def _output_of(*command: str) -> str | None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TOOL_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    printed = (done.stdout + done.stderr).decode(errors="replace")
    return None if done.returncode else re.sub(r"(?m)^(NOTE: )?Picked up .*", "", printed)
