"""The runner's side of the workers of a Dask cluster.

Nothing here runs beside the runner: the client's event loop runs only while that waits for it.
"""

import asyncio
import logging
import secrets
import time
import warnings
from collections import deque
from collections.abc import Callable, Coroutine, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from hushroom.errors import HushroomError, InputError
from hushroom.isolation.capacity import too_big
from hushroom.isolation.workspace import Workspace
from hushroom.running.jobs import Job, Launch
from hushroom.running.lease import Needs, Order, Refusal, Vacated, carry_out, pack
from hushroom.running.pool import LIVES
from hushroom.running.roster import DaskWorker, Roster
from hushroom.submissions.snapshot import archive_path
from hushroom.submissions.unusable import Unusable

INSTALL_DASK = "Install it beside Hushroom with `pip install 'dask[distributed]'`"
_ROLL_SECONDS = 0.5
_GOODBYE_SECONDS = 5
_SILENCED = ("distributed", "distributed.client", "tornado", "asyncio")  # we say what matters


class _Entry(NamedTuple):
    key: Hashable
    job: Job[Any]
    lives: int = LIVES


class _Loop:
    """An event loop with a thread of its own, since a notebook's thread already runs one."""

    def __init__(self) -> None:
        self._thread, self._runner = ThreadPoolExecutor(1), asyncio.Runner()
        self._loop = self._thread.submit(self._runner.get_loop).result()

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        task = self._loop.create_task(coroutine)
        running = self._thread.submit(self._loop.run_until_complete, task)
        try:
            return running.result()
        finally:  # after Ctrl-C
            self._loop.call_soon_threadsafe(task.cancel)
            wait([running])

    def close(self) -> None:
        self._thread.submit(self._runner.close)
        self._thread.shutdown()


class Cluster:
    """A Pool. Its jobs' programs need only a hash, since each worker builds for itself."""

    def __init__(
        self, address: str, workspace: Workspace, loop: _Loop, roster: Roster, patience: float
    ) -> None:
        self.most_tables: int | None = None
        self._address, self._workspace, self._loop, self._roster = address, workspace, loop, roster
        self._patience = patience
        self._seats = 1
        self._queued: deque[_Entry] = deque()
        self._done: deque[tuple[Hashable, Any, Hashable]] = deque()
        self._error: HushroomError | None = None
        self._news = asyncio.Event()
        self._roll_due = 0.0
        loop.run(self._muster())
        problems = [member.capacity.sandbox_problem for member in roster.members.values()]
        sandboxed = roster.needs.sandbox != "off" and not any(problems)
        self.isolation = "sandbox" if sandboxed else "process"
        if sandboxed:  # a worker that joins later may not weaken the results
            roster.needs = roster.needs._replace(sandbox="required")

    @property
    def size(self) -> int:
        threads = sum(member.threads for member in self._able()) or 1
        return min(threads, self.most_tables or threads)

    def expect_rooms(self, seats: int) -> None:
        """The coming jobs have this many seats. Refuses at once if no worker holds them."""
        self._seats = seats
        if self._roster.members and not self._able():
            roomiest = max(member.capacity.room for member in self._roster.members.values())
            raise too_big(seats, roomiest, " on any worker")

    def submit(self, key: Hashable, job: Job[Any]) -> None:
        self._queued.append(_Entry(key, job))

    def next_done(self) -> tuple[Hashable, Any, Hashable]:
        self._loop.run(self._wait_for_a_job())
        return self._done.popleft()

    def _able(self) -> list[DaskWorker]:
        members = self._roster.members.values()
        return [member for member in members if member.capacity.room.seats >= self._seats]

    async def _muster(self) -> None:
        """Wait until there is a worker to use, and those that are there have been examined."""
        roster, deadline = self._roster, time.monotonic() + self._patience
        announced = False
        while True:
            await self._call_roll()
            if roster.joining:
                await asyncio.wait(roster.joining.values(), timeout=_ROLL_SECONDS)
            late = time.monotonic() > deadline
            if self._able() and (late or not roster.joining):
                return
            if not roster.joining:
                if late or (roster.refused and not self._queued):
                    raise self._no_workers()
                if not announced:
                    roster.note(f"Waiting up to {self._patience:g} s for a worker to join.")
                    announced = True
                await asyncio.sleep(_ROLL_SECONDS)

    async def _call_roll(self) -> None:
        try:
            await asyncio.wait_for(self._roster.call_roll(), self._patience)
        except Exception as error:  # Dask has many ways to say so
            raise HushroomError(
                f"Lost the scheduler at {self._address} ({error!r}). Start it again, and run the "
                "same command to go on from here."
            ) from None
        self._roll_due = time.monotonic() + _ROLL_SECONDS

    def _no_workers(self) -> HushroomError:
        self.expect_rooms(self._seats)
        refused = "".join(f"\n  {who}: {why}" for who, why in self._roster.refused.items())
        return HushroomError(
            f"The scheduler at {self._address} has no {'usable ' * bool(refused)}workers. Start "
            f"some with `dask worker {self._address}`, and run the same command again.{refused}"
        )

    async def _wait_for_a_job(self) -> None:
        while True:
            self._news.clear()
            if time.monotonic() > self._roll_due:
                await self._call_roll()
            if self._error:
                raise self._error
            self._hand_out()
            if self._done:
                await asyncio.sleep(0.003)  # Dask sends the new jobs from this loop, in bunches
                return
            if self._able():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), _ROLL_SECONDS)
            elif self._queued:
                await self._muster()
            else:
                await asyncio.sleep(0)  # a lost worker's jobs are on their way back to the queue

    def _hand_out(self) -> None:
        """Only to idle threads, so that a job is packed with the latest count of strikes."""
        while self._queued and (member := self._idlest()):
            slot = min(set(range(member.threads)) - member.busy.keys())
            entry = self._queued.popleft()
            member.busy[slot] = task = asyncio.create_task(self._run(member, slot, entry))
            task.add_done_callback(partial(self._finish, member, slot, entry))

    def _idlest(self) -> DaskWorker | None:
        if sum(len(member.busy) for member in self._roster.members.values()) >= self.size:
            return None
        idle = [each for each in self._able() if len(each.busy) < each.threads]
        return next(filter(self._has_memory, sorted(idle, key=lambda each: len(each.busy))), None)

    def _has_memory(self, member: DaskWorker) -> bool:
        tables = 1 + sum(len(each.busy) for each in self._roster.neighbours(member))
        return tables * self._seats <= member.capacity.seats_in_all

    async def _run(self, member: DaskWorker, slot: int, entry: _Entry) -> Any:
        job, bots = pack(entry.job)
        archives = {
            bot: archive_path(bot, self._workspace).read_bytes() for bot in bots - member.bots
        }
        order = Order(job, archives, slot, self._roster.share(member, slot))
        # Dask would answer a key that it has seen with the earlier result.
        key = f"hushroom-job-{secrets.token_hex(8)}"
        task = partial(carry_out, member.lease.key, order)
        member.latest[slot] = future = self._roster.submit(member.address, key, task)
        result = await future
        if not isinstance(result, Exception):
            member.bots |= bots
        return result

    def _finish(
        self, member: DaskWorker, slot: int, entry: _Entry, task: asyncio.Task[Any]
    ) -> None:
        del member.busy[slot]
        self._news.set()
        result = Vacated() if task.cancelled() else task.exception() or task.result()
        is_verdict = isinstance(result, Unusable) and isinstance(entry.job, Launch)
        if is_verdict or not isinstance(result, BaseException):
            self._done.append((entry.key, result, (member.address, slot)))
        elif isinstance(result, Unusable | Refusal):
            cause = "It cannot build a bot that another worker could. " * (type(result) is Unusable)
            self._roster.drop(member, f"{cause}{result}")
            self._queued.appendleft(entry)
        elif isinstance(result, HushroomError):
            self._error = HushroomError(f"On the worker {member.address}: {result}")
        elif entry.lives > 1:
            self._roster.drop(member)
            self._queued.appendleft(entry._replace(lives=entry.lives - 1))
        else:
            self._error = HushroomError(
                f"A worker was lost {LIVES} times on the same job, last {member.address} "
                f"({result!r}). Read the workers' logs: they may be out of memory."
            )


@contextmanager
def open_cluster(
    address: str, needs: Needs, workspace: Workspace, note: Callable[[str], None]
) -> Iterator[Cluster]:
    """`workspace` holds the archives of the bots."""
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError(f"--scheduler needs Dask. {INSTALL_DASK}.") from None
    patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    warnings.filterwarnings("ignore", "Sending large graph")
    with ExitStack() as stack:
        for logger in map(logging.getLogger, _SILENCED):
            stack.callback(logger.setLevel, logger.level)  # a notebook runs on two of them
            logger.setLevel(logging.CRITICAL + 1)
        loop = stack.enter_context(closing(_Loop()))
        client = loop.run(_connect(Client, address, patience))
        roster = Roster(client, needs, note)
        try:
            yield Cluster(address, workspace, loop, roster, patience)
        finally:
            roster.members.clear()  # or each that is in mid-job would be reported as lost
            loop.run(_disconnect(client))


async def _connect(client_class: Any, address: str, patience: float) -> Any:
    try:
        client = client_class(address, asynchronous=True, set_as_default=False)
        try:
            return await asyncio.wait_for(client, 2 * patience)
        except BaseException:
            await _disconnect(client)
            raise
    except ValueError as error:
        raise InputError(
            f"The scheduler's address {address!r} cannot be used ({error}). "
            "Write it as tcp://HOST:PORT or tls://HOST:PORT."
        ) from None
    except Exception as error:  # Dask has many ways to say so
        raise HushroomError(
            _tls_mismatch(address)
            or f"No Dask scheduler answers at {address} ({error.__cause__ or error!r}). Start one "
            "with `dask scheduler`, and check the address and any TLS settings."
        ) from None


def _tls_mismatch(address: str) -> str | None:
    """Why the runner's own TLS settings rule this address out, whoever listens there."""
    from dask.config import get

    if address.startswith("tls://"):
        if not all(get(f"distributed.comm.tls.{key}", None) for key in ("ca-file", "client.cert")):
            return f"{address} needs a certificate. Set the TLS variables in docs/cluster.md."
    elif get("distributed.comm.require-encryption", None):
        return f"Your Dask settings require TLS, so write {address} as tls://HOST:PORT."
    return None


async def _disconnect(client: Any) -> None:
    with suppress(Exception):
        await asyncio.wait_for(client.close(), _GOODBYE_SECONDS)
