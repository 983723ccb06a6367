"""What many tests share."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from tests import warm

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "tests" / "samples"
HUSHROOM = [sys.executable, "-m", "hushroom"]
STARTS = {"forked": {"HUSHROOM_FORK": "on"}, "plain": {"HUSHROOM_FORK": "off"}}
"""The environment that chooses each way to start a sandboxed seat."""


def require(*tools):
    """Skip on a laptop that lacks a tool, but fail in CI, which must install them all."""
    for tool in tools:
        if shutil.which(tool) is None:
            lacking(f"needs {tool}, which is not installed")


def lacking(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def require_sandbox():
    from hushroom.isolation.sandbox import sandbox_problem

    if problem := sandbox_problem():
        lacking(f"needs bubblewrap: {problem}")


def hushroom(*arguments, status=0, cwd=None, env=None, timeout=300):
    """Run the real command, and check its exit status."""
    words, env = [*map(str, arguments)], {**os.environ, "COLUMNS": "200", **(env or {})}
    if warm.can_run(env):
        done = warm.run(words, cwd, env, timeout)
    else:
        done = subprocess.run(
            [*HUSHROOM, *words], capture_output=True, text=True, cwd=cwd, env=env, timeout=timeout
        )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def hushroom_json(*arguments, **options):
    return json.loads(hushroom(*arguments, "--json", **options).stdout)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"))
    return path


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
