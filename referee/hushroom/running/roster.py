"""Which of a Dask scheduler's workers a run may use. They can come and go at any time."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from hushroom.running.lease import Capacity, Needs, Refusal, open_lease
from hushroom.running.pool import Share


@dataclass(eq=False)
class DaskWorker:
    address: str
    threads: int
    capacity: Capacity
    lease: Any
    """The Dask future that keeps what it holds for this run."""
    bots: set[str] = field(default_factory=set)
    """The hashes that it has built."""
    busy: dict[int, asyncio.Task[Any]] = field(default_factory=dict)
    """By slot. It has a slot for each of its threads."""
    latest: dict[int, Any] = field(default_factory=dict)
    """Each slot's last future. Dropped any sooner, its release would hold up the next job."""


class Roster:
    def __init__(self, client: Any, needs: Needs, note: Callable[[str], None]) -> None:
        self.needs = needs
        self.members: dict[str, DaskWorker] = {}
        self.refused: dict[str, str] = {}
        self.joining: dict[str, asyncio.Task[None]] = {}
        self._client, self.note = client, note

    async def call_roll(self) -> None:
        present: dict[str, int] = await self._client.nthreads()
        for address in self.members.keys() - present.keys():
            self.drop(self.members[address])
        for address in self.joining.keys() - present.keys():
            self.joining.pop(address).cancel()
        self.refused = {known: why for known, why in self.refused.items() if known in present}
        for address in present.keys() - {*self.members, *self.refused, *self.joining}:
            self.joining[address] = asyncio.create_task(self._enrol(address, present[address]))

    def submit(self, address: str, key: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Dask is never left to move a task: only this worker was examined and has the bots."""
        return self._client.submit(function, *arguments, key=key, workers=[address], pure=False)

    def drop(self, member: DaskWorker, refusal: str = "") -> None:
        """Without a `refusal` it was lost, and is examined anew if it is still there."""
        if self.members.get(member.address) is not member:
            return
        del self.members[member.address]
        member.lease.release()
        for task in member.busy.values():
            task.cancel()
        if refusal:
            self._refuse(member.address, refusal)
        else:
            self.note(f"Lost the worker {member.address}. What it was playing is played again.")

    def neighbours(self, member: DaskWorker) -> list[DaskWorker]:
        """Those that share its cores, itself included."""
        cores = member.capacity.cores
        return [each for each in self.members.values() if each.capacity.cores == cores]

    def share(self, member: DaskWorker, slot: int) -> Share:
        neighbours = self.neighbours(member)
        before = sum(each.threads for each in neighbours[: neighbours.index(member)])
        return Share(before + slot, sum(each.threads for each in neighbours))

    def _refuse(self, address: str, reason: str) -> None:
        self.refused[address] = reason
        self.note(f"Refused the worker {address}. {reason}")

    async def _enrol(self, address: str, threads: int) -> None:
        try:
            await self._check_version(address)
            key = f"hushroom-lease-{secrets.token_hex(8)}"
            lease = self.submit(address, key, open_lease, key, self.needs)
            capacity = await lease
        except Refusal as refusal:
            capacity = refusal
        except Exception as error:  # whatever that worker or the scheduler raised
            capacity = Refusal(f"{error!r}. Install the same Hushroom on it and on the scheduler.")
        self.joining.pop(address, None)
        if isinstance(capacity, Refusal):
            self._refuse(address, str(capacity))
            return
        self.members[address] = DaskWorker(address, threads, capacity, lease)
        if capacity.sandbox_problem:
            self.note(
                f"The worker {address} runs bots with no sandbox, so they can reach its files and "
                f"each other: {capacity.sandbox_problem}."
            )
        if not capacity.fair_clock:
            self.note(f"The worker {address} times moves by the wall clock, so keep it quiet.")

    async def _check_version(self, address: str) -> None:
        """With the standard library alone: a task that it cannot unpickle would end the worker."""
        answers = await self._client.run(version, "hushroom", workers=[address], on_error="return")
        theirs, ours = answers[address], version("hushroom")
        if isinstance(theirs, ImportError):
            raise Refusal(f"It has no Hushroom. Install version {ours} there.")
        if isinstance(theirs, BaseException):
            raise Refusal(f"It does not answer the scheduler ({theirs!r}). Restart it.")
        if theirs != ours:
            raise Refusal(f"It has Hushroom {theirs}. Install version {ours} there.")
