"""The runner's side of the workers on this machine."""

import os
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Pipe, wait
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from hushroom.errors import HushroomError
from hushroom.isolation.workspace import Workspace
from hushroom.running.jobs import Aside, Job, Worker
from hushroom.seats.table import News, Seating, Table
from hushroom.systems import system

Result = TypeVar("Result")
Listener = Callable[[Hashable, News, str, str], None]
"""Hears a running job's news: the job's key, and what it gave to `Worker.tell`."""
LIVES = 3
_JOBS_AHEAD_PER_WORKER = 4
_PULSE_SECONDS = 0.5


class Share(NamedTuple):
    """A pool's place among all the workers that share its cores."""

    first: int
    workers: int


class Pool(Protocol):
    """Workers, here or on a cluster."""

    @property
    def size(self) -> int: ...

    def submit(self, key: Hashable, job: Job[Any]) -> None: ...

    def next_done(self) -> tuple[Hashable, Any, Hashable]:
        """Wait for any job. Returns its key, its result, and which worker ran it."""
        ...


def in_order(pool: Pool, jobs: Iterable[Job[Result]]) -> Iterator[tuple[Result, Hashable]]:
    """Each job's result and worker, in the order given. Only a few are held at a time.

    If the caller stops early, the pool still has jobs, and is only fit to be closed.
    """
    numbered = enumerate(jobs)
    submitted: deque[int] = deque()
    done: dict[Hashable, tuple[Result, Hashable]] = {}
    while True:
        while len(submitted) < _JOBS_AHEAD_PER_WORKER * pool.size and (new := next(numbered, None)):
            pool.submit(*new)
            submitted.append(new[0])
        if not submitted:
            return
        while submitted[0] not in done:
            key, result, worker = pool.next_done()
            done[key] = result, worker
        yield done.pop(submitted.popleft())


def run_one(pool: Pool, job: Job[Result]) -> Result:
    [(result, _)] = in_order(pool, [job])
    return result


class InlinePool:
    """Runs each job in the caller's own thread, when it is waited for."""

    size = 1

    def __init__(self, table: Callable[[Seating], Table], listener: Listener) -> None:
        self._table, self._listener = table, listener
        self._queued: deque[tuple[Hashable, Job[Any]]] = deque()

    def submit(self, key: Hashable, job: Job[Any]) -> None:
        self._queued.append((key, job))

    def next_done(self) -> tuple[Hashable, Any, Hashable]:
        key, job = self._queued.popleft()
        return key, job.run(Worker(self._table, partial(self._listener, key))), 0


class _Process:
    def __init__(self, workspace: Workspace, index: int, share: Share) -> None:
        self.index = index
        self.connection, theirs = Pipe()
        with theirs:
            # -P, or a student's own random.py in this folder would be imported.
            command = [sys.executable, "-P", "-m", "hushroom.running.worker", str(theirs.fileno())]
            self.process = system.start_worker(command, theirs.fileno(), workspace.lifeline)
        self.connection.send((workspace, share.first + index, share.workers))


class LocalPool:
    """Starts workers as they are needed. A job whose worker dies is given to a new one."""

    def __init__(
        self,
        workspace: Workspace,
        size: int,
        listener: Listener | None = None,
        share: Share | None = None,
    ) -> None:
        self.size = min(size, system.MOST_WORKERS)
        # Starting from the process id spreads commands that run side by side over the cores.
        self.share = share or Share(os.getpid(), size)
        self.listener = listener
        self._workspace = workspace
        self._workers: dict[int, _Process] = {}
        self._queued: deque[tuple[Hashable, Job[Any], int]] = deque()
        self._running: dict[_Process, tuple[Hashable, Job[Any], int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers.values():
            worker.connection.close()
        for worker in self._workers.values():
            worker.process.wait()

    def submit(self, key: Hashable, job: Job[Any]) -> None:
        self._queued.append((key, job, LIVES))
        self._hand_out()

    def pass_on(self, content: object) -> None:
        """To the running jobs, which get it from `Worker.listen`."""
        for worker in self._running:
            with suppress(OSError):  # it has died, which `next_done` will find
                worker.connection.send(Aside(content))

    def next_done(
        self, pulse: Callable[[], None] = lambda: None, alarms: Sequence[Any] = ()
    ) -> tuple[Hashable, Any, Hashable]:
        """`pulse` is called now and then, or when an alarm is readable, and may raise."""
        while True:
            pulse()
            listening: dict[Any, _Process] = {w.connection: w for w in self._running}
            assert listening, "no job was submitted"
            for connection in wait([*listening, *alarms], _PULSE_SECONDS):
                if connection not in listening:
                    continue
                worker = listening[connection]
                key = self._running[worker][0]
                try:
                    kind, label, content = worker.connection.recv()
                except (EOFError, OSError):
                    self._replace(worker)
                    continue
                if kind == "failed":
                    raise content
                if kind == "done":
                    del self._running[worker]
                    self._hand_out()
                    return key, content, worker.index
                if self.listener:
                    self.listener(key, kind, label, content)

    def _hand_out(self) -> None:
        for index in range(self.size):
            if not self._queued:
                return
            if index not in self._workers:
                self._workers[index] = _Process(self._workspace, index, self.share)
            worker = self._workers[index]
            if worker not in self._running:
                self._running[worker] = _, job, _ = self._queued.popleft()
                try:
                    worker.connection.send(job)
                except OSError:
                    continue  # it has died, which `next_done` will find

    def _replace(self, worker: _Process) -> None:
        key, job, lives = self._running.pop(worker)
        del self._workers[worker.index]
        worker.connection.close()
        status = worker.process.wait()
        if lives == 1:
            raise HushroomError(
                f"A worker died {LIVES} times on the same job, last with status {status}. The "
                "machine may be out of memory: try fewer --workers. Without the sandbox, a bot "
                "can also end its worker."
            )
        self._queued.appendleft((key, job, lives - 1))
        self._hand_out()
