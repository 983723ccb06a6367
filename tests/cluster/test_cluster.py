"""`compete --scheduler`, against a real scheduler and real workers on loopback."""

import asyncio
import json
import logging
import os
import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from hushroom import HushroomError, InputError, compete
from hushroom.running.cluster import _connect
from tests.competition.other_games import other_games, write_bots  # noqa: F401
from tests.support import (
    HUSHROOM,
    ROOT,
    hushroom,
    hushroom_json,
    is_alive,
    lacking,
    require,
    require_sandbox,
    wait_until,
    write,
)

IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.5s"}
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
GAMES = """
    SELECT key, deal, outcome, moves.* FROM batches
    JOIN games ON games.batch = batches.id JOIN moves ON moves.game = games.id ORDER BY games.id
"""
PAUSE = "time.sleep(0.6 * (turn.number == 1))"  # so that a worker can be caught in mid-game
BOT = """
    import time
    from hushroom_sdk import EscapeBot

    class Mine(EscapeBot):
        def grab(self, turn):
            {first}
            return self.rng.choice(turn.legal)

    Mine.run()
"""


class Dask:
    """A scheduler and its workers. Each has a folder of its own, for all that it writes."""

    def __init__(self, stack, protocol="tcp", env=None):
        self.stack, self.env = stack, env or {}
        flags = ("--port", "0", "--protocol", protocol)
        self.scheduler = self._start("dask_scheduler", *flags)
        log = wait_until(lambda: self.scheduler.log.read_text().partition("Scheduler at:")[2])
        self.address = log.split()[0]

    def add_workers(self, *environments):
        flags = (self.address, "--nthreads", "1", "--no-nanny")
        workers = [self._start("dask_worker", *flags, env=env) for env in environments]
        wait_until(lambda: all("Registered to" in each.log.read_text() for each in workers))
        return workers

    def _start(self, module, *flags, env=None):
        folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        own = {name: str(folder) for name in ("TMPDIR", "XDG_CACHE_HOME")}
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.{module}", *flags, *LOOPBACK],
                cwd=folder,
                env=os.environ | own | self.env | (env or {}),
                stdout=log,
                stderr=log,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
            )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        process.folder, process.log = folder, folder / "log"
        return process


@contextmanager
def dask_cluster(**options):
    if not find_spec("distributed"):
        lacking("needs the dask extra")
    with ExitStack() as stack:
        yield Dask(stack, **options)


@pytest.fixture(scope="module")
def shared_scheduler():
    with dask_cluster() as dask:
        yield dask


@pytest.fixture
def dask(shared_scheduler):
    with ExitStack() as shared_scheduler.stack:
        yield shared_scheduler


def competition(folder, *, games=2, first="pass", **more):
    write(folder / "bots/ada.py", BOT.format(first=first))
    settings = {"game": "escape", "submissions": "bots", "games": games, "seed": "s", **more}
    settings = {"rooms": [3], "pair_seats": [], "move_time": 60, "max_turns": 10} | settings
    lines = (f"{name} = {json.dumps(value)}" for name, value in settings.items())
    return write(folder / "class.toml", "\n".join(lines))


def start(*arguments, env=None):
    command = [*HUSHROOM, "compete", *map(str, arguments), "--json"]
    return subprocess.Popen(command, stdout=-1, stderr=-1, text=True, env=os.environ | (env or {}))


def games_in(path):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        return [row[:-1] for row in connection.execute(GAMES)]  # all but the times


def has_games(path):
    try:
        return bool(games_in(path))
    except sqlite3.Error:
        return False


def family(worker):
    return psutil.Process(worker.pid).children(recursive=True)


def bots_of(worker):
    """Of all that runs in a sandbox, only a bot that has opened its socket has threads."""
    try:
        sandboxes = [each for each in family(worker) if each.name() == "bwrap"]
        return {bot for each in sandboxes for bot in family(each) if bot.num_threads() > 1}
    except psutil.Error:
        return []


def workspaces_of(worker):
    return list(worker.folder.glob("hushroom-*"))


@pytest.mark.slow
def test_a_killed_worker_changes_no_game_and_a_killed_runner_leaves_nothing(dask, tmp_path):
    require_sandbox()
    workers = dask.add_workers({}, {})
    write(tmp_path / "bots/broken/bot.toml", 'build = "echo no luck; false"\nrun = "true"')
    write(tmp_path / "bots/quitter.py", BOT.format(first="raise SystemExit"))
    file = competition(tmp_path, games=7, first=PAUSE, sandbox="required", quarantine_after=4)
    far, near = tmp_path / "far.hushroom", tmp_path / "near.hushroom"

    # The runner has no bubblewrap, and needs none.
    with start(file, "--out", far, "--scheduler", dask.address, env={"PATH": ""}) as runner:
        wait_until(lambda: runner.poll() is not None or has_games(far))
        doomed = wait_until(lambda: next(filter(bots_of, workers), None))
        (survivor,) = set(workers) - {doomed}
        orphans = family(doomed)
        doomed.kill()
        printed, notes = runner.communicate(timeout=120)
    assert runner.returncode == 0 and "Lost the worker" in notes, notes
    assert json.loads(printed) == hushroom_json("compete", file, "--out", near)
    assert games_in(far) == games_in(near) and len(games_in(far)) == 14
    assert json.loads(printed)["isolation"] == "sandbox"
    assert "no luck" in json.dumps(json.loads(printed)["excluded"])
    wait_until(lambda: not any(map(is_alive, orphans)) and not workspaces_of(doomed))
    wait_until(lambda: not family(survivor) and not workspaces_of(survivor))

    file = competition(tmp_path / "slow", first="time.sleep(50)", scheduler=dask.address)
    with start(file) as runner:
        wait_until(lambda: len(bots_of(survivor)) == 3)
        runner.kill()
    wait_until(lambda: not family(survivor) and not workspaces_of(survivor), seconds=20)


@pytest.mark.slow
def test_unfit_workers_are_refused_each_with_its_reason(dask, tmp_path):
    file = competition(tmp_path, scheduler=dask.address)
    assert "has no workers" in hushroom("compete", file, status=1, env=IMPATIENT).stderr

    write(tmp_path / "old/hushroom-0.0.1.dist-info/METADATA", "Name: hushroom\nVersion: 0.0.1")
    shutil.copytree(ROOT / "bots", tmp_path / "changed")
    with (tmp_path / "changed/hushroom_bots/escape/random.py").open("a") as bot:
        bot.write("# changed\n")
    paths = [{"PYTHONPATH": str(tmp_path / name)} for name in ("old", "changed")]
    dask.add_workers({"PATH": ""}, *paths)
    refusals = hushroom("compete", file, "--sandbox", "required", status=1).stderr
    assert "no usable workers" in refusals
    for reason in ("sandbox is required, but", "has Hushroom 0.0.1", "bundled bots differ"):
        assert reason in refusals

    done = hushroom("compete", file, "--json")
    assert "no sandbox" in done.stderr and done.stderr.count("Refused the worker") == 2
    assert json.loads(done.stdout)["isolation"] == "process"
    assert len(games_in(tmp_path / "class.hushroom")) == 2
    too_big = hushroom("compete", file, "--rooms", 100, "--dry-run", status=2).stderr
    assert "does not fit on any worker: the limit of 256 open files" in too_big


@pytest.mark.slow
def test_tls_admits_only_a_runner_with_the_certificate(tmp_path):
    require("openssl")

    def identity(name):
        key, cert = tmp_path / f"{name}.key", tmp_path / f"{name}.pem"
        kind = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes")
        request = ["openssl", "req", "-x509", *kind, "-subj", f"/CN={name}"]
        subprocess.run([*request, "-keyout", key, "-out", cert], check=True, capture_output=True)
        settings = {"REQUIRE_ENCRYPTION": True, "TLS__CA_FILE": tmp_path / "ours.pem"}
        for role in ("SCHEDULER", "WORKER", "CLIENT"):
            settings |= {f"TLS__{role}__KEY": key, f"TLS__{role}__CERT": cert}
        return {f"DASK_DISTRIBUTED__COMM__{name}": str(value) for name, value in settings.items()}

    ours, theirs = identity("ours"), identity("theirs")
    with dask_cluster(protocol="tls", env=ours) as dask:
        dask.add_workers({})
        assert dask.address.startswith("tls://127.0.0.1:")
        file = competition(tmp_path, scheduler=dask.address)
        assert "TLS" in hushroom("compete", file, status=1, env=theirs | IMPATIENT).stderr
        assert hushroom_json("compete", file, env=ours)["standings"][0]["games"] == 2


@pytest.mark.parametrize(
    ("scheme", "required", "remedy"),
    [("tls", False, "needs a certificate"), ("tcp", True, "as tls://HOST:PORT")],
)
def test_tls_that_is_half_set_up_is_not_blamed_on_the_scheduler(scheme, required, remedy):
    if not find_spec("distributed"):
        lacking("needs the dask extra")
    from dask import config
    from distributed import Client

    settings = {"distributed.comm.require-encryption": required}
    with socket.socket() as unanswered, config.set(settings):
        unanswered.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(HushroomError, match=remedy):
            asyncio.run(_connect(Client, address, patience=1))


def test_a_missing_extra_and_an_absent_scheduler_are_named(tmp_path):
    file = competition(tmp_path)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        flags = ("--scheduler", f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
        absent = hushroom("compete", file, *flags, status=1, env=IMPATIENT).stderr
        assert absent.startswith("hushroom: No Dask scheduler") and absent.count("\n") == 1
        typo = hushroom("compete", file, flags[0], f"{flags[1]}x", status=2).stderr
        assert typo.endswith("tls://HOST:PORT.\n")
        hiding = write(tmp_path / "hiding/dask.py", "raise ImportError").parent
        missing = hushroom("compete", file, *flags, status=2, env={"PYTHONPATH": str(hiding)})
        assert "pip install" in missing.stderr


def test_the_callers_loggers_are_given_back(tmp_path):
    if not find_spec("distributed"):
        lacking("needs the dask extra")
    with pytest.raises(InputError, match="cannot be used"):
        compete(competition(tmp_path), scheduler="tcp://127.0.0.1:no-port")
    assert logging.getLogger("asyncio").isEnabledFor(logging.ERROR)


@pytest.mark.usefixtures("other_games")
def test_a_settings_file_reaches_a_worker_that_cannot_see_it(dask):
    [worker] = dask.add_workers({})
    write(Path("board"), "100")
    bots = write_bots(Path("in"), "darts", ada=0)
    found = compete(bots, game="darts", board="board", games=1, out="r", scheduler=dask.address)
    assert found.standings[0]["mean"] in (100, 101)
    assert not Path(psutil.Process(worker.pid).cwd(), "board").exists()
