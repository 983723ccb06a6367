"""Each way out works without the sandbox, which shows that the probe can tell, and fails in it."""

import ctypes
import json
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path

import pytest

from hushroom.results.reader import open_results
from tests.fairness.entrants import SOURCES, entrant, play_as_an_ordinary_user
from tests.support import STARTS, hushroom, hushroom_json, require_sandbox, write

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


def probe(sandbox, start="forked"):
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
        played = hushroom_json("play", *lineup, *flags, env=variables | STARTS[start])
        assert played["isolation"] == ("process" if sandbox == "off" else "sandbox")
        with open_results(Path(targets["results"])) as results:
            reports = [json.loads(log.text) for log in results.logs("probe")]
    assert len(reports) == 2
    return reports


@pytest.fixture(scope="module")
def reports():
    require_sandbox()
    return {"off": probe("off")} | {start: probe("required", start) for start in STARTS}


@pytest.mark.parametrize(
    ("prober", "channel"),
    [("seat", each) for each in CHANNELS + SEATS_CHANNELS] + [("build", each) for each in CHANNELS],
)
def test_the_sandbox_shuts_a_channel_that_is_otherwise_open(reports, prober, channel):
    assert any(report[prober][channel] for report in reports["off"])
    assert not any(report[prober][channel] for start in STARTS for report in reports[start])


def test_without_bubblewrap_auto_says_so_and_required_refuses(tmp_path):
    lineup, bare = ("play", "escape", "random", "--players", 1), {"PATH": str(tmp_path)}
    done = hushroom(*lineup, "--json", env=bare)
    assert json.loads(done.stdout)["isolation"] == "process"
    assert "no sandbox" in done.stderr
    refused = hushroom(*lineup, "--sandbox", "required", status=1, env=bare)
    assert "The sandbox is required" in refused.stderr


@pytest.mark.parametrize("start", STARTS)
def test_the_sandbox_and_its_limits_work_without_root(start):
    require_sandbox()
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        bots = [entrant(Path(name), player) for player in ("hogs.Forker", "hogs.Writer")]
        flags = ("--sandbox", "required", "--max-processes", 3, "--scratch-mb", 15, "--out", "out")
        played = play_as_an_ordinary_user(
            Path(name), "guess-my-hand", *bots, *flags, env=STARTS[start]
        )
    assert (played["isolation"], played["clock"]) == ("sandbox", "fair")
    faults = {fault["seat"]: fault["message"] for fault in played["games"][0]["faults"]}
    assert all("limit of 3 processes" in faults[seat] for seat in (0, 2))
    assert all("limit of 15 MB of files" in faults[seat] for seat in (1, 3))
