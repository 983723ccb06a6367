"""Each way out works without the sandbox, which shows that the probe can tell, and fails in it."""

import ctypes
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path

import pytest

from hushroom.isolation.runtime import python_folders
from hushroom.results.reader import open_results
from tests.fairness.entrants import SOURCES, entrant
from tests.support import HUSHROOM, ROOT, hushroom, hushroom_json, require, require_sandbox, write

CHANNELS = (
    "reading a file",
    "writing a file",
    "the home folder",
    "another team's code",
    "the results file",
    "the referee's environment",
    "POSIX shared memory",
    "System V shared memory",
    "a loopback socket",
    "an abstract socket",
    "a signal",
    "the process table",
)
SEATS_CHANNELS = ("a partner's note", "another seat's socket")
IPC_CREATE_NEW, IPC_REMOVE = 0o3000, 0
NOBODY = 65534


def make_targets(folder, stack):
    loopback = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    abstract = stack.enter_context(socket.socket(socket.AF_UNIX))
    abstract.bind(name := f"\0hushroom-test-{secrets.token_hex(8)}")
    abstract.listen()
    shared = SharedMemory(create=True, size=1)
    stack.callback(shared.unlink)
    libc, key = ctypes.CDLL(None), secrets.randbits(30) + 1
    segment = libc.shmget(key, 1, IPC_CREATE_NEW | 0o600)
    assert segment >= 0
    stack.callback(libc.shmctl, segment, IPC_REMOVE, None)
    bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
    return {
        "file": str(write(folder / "file", "secret")),
        "home": str(write(folder / "home/diary", "secret").parent),
        "rival": str(write(folder / "late.py", "import time; time.sleep(60)")),
        "results": str(folder / "out.hushroom"),
        "notes": str(folder / "notes"),
        "temporary": str(folder),
        "shared": shared.name,
        "key": key,
        "port": loopback.getsockname()[1],
        "abstract": name,
        "pid": bystander.pid,
    }


def probe(sandbox):
    """Two probes share a room with a seat that never connects, whose socket therefore waits."""
    with ExitStack() as stack:
        # Short enough for the referee to keep its sockets in it.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        targets = make_targets(folder, stack) | {"patience": 10 if sandbox == "off" else 0.6}
        write(folder / "probe/targets.json", json.dumps(targets))
        write(folder / "probe/bot.toml", 'run = "python probe.py"\nbuild = "python probe.py build"')
        shutil.copy(SOURCES / "probe.py", folder / "probe")
        lineup = ("escape", folder / "probe", targets["rival"], "--players", 3)
        flags = ("--sandbox", sandbox, "--startup-time", 2, "--move-time", 30)
        flags += ("--out", targets["results"])
        variables = {"THE_REFEREES_OWN": "1", "HOME": targets["home"], "TMPDIR": str(folder)}
        played = hushroom_json("play", *lineup, *flags, env=variables)
        assert played["isolation"] == ("process" if sandbox == "off" else "sandbox")
        with open_results(Path(targets["results"])) as results:
            reports = [json.loads(log.text) for log in results.logs("probe")]
    assert len(reports) == 2
    return reports


@pytest.fixture(scope="module")
def reports():
    require_sandbox()
    return {sandbox: probe(sandbox) for sandbox in ("off", "required")}


@pytest.mark.parametrize(
    ("prober", "channel"),
    [("seat", each) for each in CHANNELS + SEATS_CHANNELS] + [("build", each) for each in CHANNELS],
)
def test_the_sandbox_shuts_a_channel_that_is_otherwise_open(reports, prober, channel):
    assert any(report[prober][channel] for report in reports["off"])
    assert not any(report[prober][channel] for report in reports["required"])


def test_without_bubblewrap_auto_says_so_and_required_refuses(tmp_path):
    lineup, bare = ("play", "escape", "random", "--players", 1), {"PATH": str(tmp_path)}
    done = hushroom(*lineup, "--json", env=bare)
    assert json.loads(done.stdout)["isolation"] == "process"
    assert "no sandbox" in done.stderr
    refused = hushroom(*lineup, "--sandbox", "required", status=1, env=bare)
    assert "The sandbox is required" in refused.stderr


def as_an_ordinary_user():
    """Root's Python may be in a closed folder, so that is shown to the user in a mount of ours."""
    if os.getuid():
        return []
    require("setpriv")
    needed = [*python_folders(), Path(sys.base_prefix), ROOT]
    closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 0o001}
    command = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(closed):
        command += ["--tmpfs", folder]
    for path in sorted(path for path in needed if closed.intersection(path.parents)):
        command += [*(word for up in path.parents[::-1] for word in ("--dir", up))]
        command += ["--ro-bind", path, path]
    return [*command, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def test_the_sandbox_and_its_limits_work_without_root():
    require_sandbox()
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o777)
        bots = [entrant(Path(name), player) for player in ("hogs.Forker", "hogs.Writer")]
        flags = ("--sandbox", "required", "--max-processes", 3, "--scratch-mb", 15, "--json")
        command = [*as_an_ordinary_user(), *HUSHROOM, "play", "guess-my-hand", *bots, *flags]
        done = subprocess.run(
            [*map(str, command), "--out", "out.hushroom"],
            capture_output=True,
            text=True,
            cwd=name,
            env={"PATH": os.environ["PATH"], "HOME": name},
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        assert Path(name, "out.hushroom").stat().st_uid != 0
    played = json.loads(done.stdout)
    assert (played["isolation"], played["clock"]) == ("sandbox", "fair")
    faults = {fault["seat"]: fault["message"] for fault in played["games"][0]["faults"]}
    assert all("limit of 3 processes" in faults[seat] for seat in (0, 2))
    assert all("limit of 15 MB of files" in faults[seat] for seat in (1, 3))
