"""Runs the `hushroom` command in a fork of an interpreter that has loaded its libraries.

Loading them is most of a small command's time. Its workers and its bots start as they always do.
"""

import atexit
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_LIBRARIES = ["bs4", "jinja2", "pydantic.main", "rich.progress", "scipy.stats", "typer"]
# Not `hushroom.cli`, whose flags depend on the games that a test installs.
_OURS = ["play", "compete.command", "compare.comparison", "check.checker", "audit.command"]
_READ_AT_START = ("PYTHON", "LC_", "LANG", "LD_")

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, *_LIBRARIES, *(f"hushroom.commands.{x}" for x in _OURS)])
_usual = dict(os.environ)


def can_run(environment):
    """Whether a new interpreter with these variables would start as the prepared one did."""
    changed = {name for name, _ in environment.items() ^ _usual.items()}
    return os.name == "posix" and not any(name.startswith(_READ_AT_START) for name in changed)


def run(arguments, cwd, env, timeout):
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = _forks.Process(target=_command, args=(arguments, cwd, env, outputs))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        printed = [output.read_text() for output in outputs]
        return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def _command(arguments, cwd, env, outputs):
    for descriptor, output in enumerate(outputs, 1):
        with output.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd or ".")
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None
    sys.argv[1:] = arguments
    try:
        runpy.run_module("hushroom", run_name="__main__")
    finally:
        atexit._run_exitfuncs()
