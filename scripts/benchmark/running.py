"""Running the real command and the baselines, and watching what they use."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from hushroom.isolation.capacity import usable_cores
from scripts.benchmark.release import THIS, Version

HERE = Path(__file__).parent
CORES = usable_cores()[:2]
MEGABYTE = 2**20
HUSHROOM = (sys.executable, "-m", "hushroom")


class Run(NamedTuple):
    printed: dict[str, Any]
    seconds: float

    @property
    def rate(self) -> float:
        return float(self.printed["decisions"] / self.printed["play_seconds"])


@contextlib.contextmanager
def on_cores(cores: Sequence[int]) -> Iterator[None]:
    """Whatever is started meanwhile stays on these."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def hushroom(
    *arguments: object,
    watch: Callable[[psutil.Process], None] | None = None,
    version: Version = THIS,
    may_fault: bool = False,
) -> Run:
    """With the sandbox required. `watch` is given the runner's process twice a second."""
    command = [*HUSHROOM, *map(str, arguments), "--json"]
    command += ["--sandbox", "required", "--seed", "bench"]
    began = time.perf_counter()
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command, stdout=printed, stderr=errors, env=version.environment()
        )
        while watch and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                watch(psutil.Process(process.pid))
            time.sleep(0.5)
        status = process.wait()
        seconds = time.perf_counter() - began
        printed.seek(0)
        errors.seek(0)
        if status:
            sys.exit(errors.read().decode())
        result = json.load(printed)
    if not may_fault and any(
        each["faults"] for each in result.get("games", result.get("standings"))
    ):
        sys.exit(f"A bot faulted in `{' '.join(command)}`, so the measurement is void.")
    return Run(result, seconds)


def seconds_of(command: Sequence[str], **options: Any) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, **options)
    return time.perf_counter() - began


def busy_seconds() -> float:
    """Of the whole machine, since a killed seat and the kernel's tidying count nowhere else."""
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system + times.irq + times.softirq)


def referee_processes(runner: psutil.Process) -> list[psutil.Process]:
    """The runner, its janitor and its workers, without listing a thousand bots."""
    children = Path(f"/proc/{runner.pid}/task/{runner.pid}/children").read_text().split()
    return [runner, *(psutil.Process(int(pid)) for pid in children)]


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return (
        int(status.partition("VmHWM:")[2].split(maxsplit=1)[0]) / 1024 if "VmHWM" in status else 0
    )


def echoes(seats: int, rounds: int, order: str, placements: Sequence[Sequence[int]]) -> float:
    """The replies a second of one bare echo on each set of cores, all at the same time."""
    command = [sys.executable, "-P", str(HERE / "echo.py"), str(seats), str(rounds), order]
    processes = []
    for cores in placements:
        with on_cores(cores):
            processes.append(
                subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
                )
            )
    for process in processes:
        assert process.stdout is not None
        process.stdout.readline()
    for process in processes:
        print("go", file=process.stdin)
    return sum(float(process.communicate()[0]) for process in processes)


def start_bare_interpreters(count: int) -> float:
    """Seconds until all are up at once, and have then exited."""
    began = time.perf_counter()
    script = "import os, zmq; os.write(1, b'.'); os.read(0, 1)"
    (ready, said), (hold, release) = os.pipe(), os.pipe()
    command = [sys.executable, "-c", script]
    processes = [subprocess.Popen(command, stdin=hold, stdout=said) for _ in range(count)]
    for _ in processes:
        os.read(ready, 1)
    for descriptor in (ready, said, hold, release):
        os.close(descriptor)
    for process in processes:
        process.wait()
    return time.perf_counter() - began


@contextlib.contextmanager
def dask_on_loopback(folder: Path) -> Iterator[str]:
    """A scheduler and two workers, each a process of its own."""
    dask, file = [sys.executable, "-m", "dask"], folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(file)]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", *shared, "--nthreads", "1", "--no-nanny"]
    commands = [[*dask, "scheduler", *shared, "--port", "0"], worker, worker]
    environment = os.environ | {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}
    processes = [
        subprocess.Popen(each, stderr=subprocess.DEVNULL, cwd=folder, env=environment)
        for each in commands
    ]
    try:
        from distributed import Client

        with Client(scheduler_file=str(file)) as client:  # type: ignore[no-untyped-call]
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"]
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait()
