"""What a Dask worker keeps for one run: a workspace, the built bots, and workers of our own.

No table runs in Dask's process, since a worker ends every child of its process after a job.
"""

import hashlib
import inspect
import io
import pickle
import socket
import threading
import time
from collections.abc import Callable, Container, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from hushroom.errors import HushroomError
from hushroom.games.registry import find_game
from hushroom.isolation.capacity import Bound, descriptor_bound, shared_bounds, usable_cores
from hushroom.isolation.launch import Program
from hushroom.isolation.sandbox import sandbox_problem
from hushroom.isolation.tree import can_measure_waiting
from hushroom.isolation.workspace import SandboxMode, open_workspace
from hushroom.running.jobs import Job
from hushroom.running.pool import LocalPool, Share
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_files, bundled_names
from hushroom.submissions.snapshot import thaw
from hushroom.submissions.unusable import Unusable

_LEASE_CHECK_SECONDS = 0.25
_leases: dict[str, "_Lease"] = {}


class Needs(NamedTuple):
    """What a run asks of every worker."""

    game: str
    code: Mapping[str, str]
    sandbox: SandboxMode
    private: tuple[Path, ...]


class Capacity(NamedTuple):
    """A worker's answer to the needs."""

    cores: tuple[str, tuple[int, ...]]
    """Equal for workers that share a host and its cores."""
    sandbox_problem: str | None
    fair_clock: bool
    room: Bound
    seats_in_all: int


class Order(NamedTuple):
    job: bytes
    archives: Mapping[str, bytes]
    """By hash. Only those that this worker may not have yet."""
    slot: int
    share: Share


class Refusal(HushroomError):
    """Why this worker cannot serve the run. Another may."""


class Vacated(Exception):
    """The worker holds nothing for this run: it was restarted, or the run is over."""


def code_digests(game_name: str) -> dict[str, str]:
    """Of the code that shapes a game's result and is not sent with the jobs."""
    module = Path(inspect.getfile(type(find_game(game_name))))
    rules = sorted(module.parent.glob("*.py")) if module.stem == "__init__" else [module]
    bots = [bundled_files(game_name, name) for name in bundled_names(game_name)]
    return {
        "bundled bots": hashlib.sha256(repr(bots).encode()).hexdigest(),
        "rules of the game": hashlib.sha256(b"".join(map(Path.read_bytes, rules))).hexdigest(),
    }


def pack(job: Job[Any]) -> tuple[bytes, set[str]]:
    """The job with a hash in place of each program, and those hashes."""
    hashes: set[str] = set()

    class ByHash(pickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            if not isinstance(value, Program):
                return None
            hashes.add(value.hash)
            return value.hash

    packed = io.BytesIO()
    ByHash(packed).dump(job)
    return packed.getvalue(), hashes


def unpack(packed: bytes, program_of: Callable[[str], Program]) -> Any:
    class ByHash(pickle.Unpickler):
        persistent_load = staticmethod(program_of)

    return ByHash(io.BytesIO(packed)).load()


def open_lease(lease: str, needs: Needs) -> Capacity | Refusal:
    """A Dask task whose key is `lease`. What it opens lasts for as long as Dask keeps that task.

    The scheduler drops a client's tasks when it disconnects, so a killed runner leaves nothing.
    """
    from distributed import get_worker

    tasks = get_worker().state.tasks
    try:
        capacity = _examine(needs)
        held = _leases[lease] = _Lease(needs)
    except (HushroomError, OSError) as error:
        return Refusal(str(error))
    threading.Thread(target=held.close_when_released, args=(lease, tasks), daemon=True).start()
    return capacity


def carry_out(lease: str, order: Order) -> Any:
    """A Dask task. An error is returned, as Dask would log a raised one with the job's seed."""
    try:
        if (held := _leases.get(lease)) is None:
            raise Vacated
        return held.run(order)
    except (HushroomError, Vacated) as error:
        return error
    except OSError as error:
        return Refusal(f"Its machine refused the referee: {error}. Run `hushroom doctor` there.")


def _examine(needs: Needs) -> Capacity:
    for name, digest in code_digests(needs.game).items():
        if digest != needs.code[name]:
            raise Refusal(f"Its {name} differ from the runner's. Install the same code on both.")
    shared = shared_bounds()
    return Capacity(
        (socket.gethostname(), tuple(usable_cores())),
        None if needs.sandbox == "off" else sandbox_problem(),
        can_measure_waiting(),
        min(descriptor_bound(), *shared),
        min(shared).seats,
    )


class _Lease:
    def __init__(self, needs: Needs) -> None:
        self._game = find_game(needs.game)
        self._cleanup = ExitStack()
        self._workspace = self._cleanup.enter_context(open_workspace(needs.sandbox, needs.private))
        self._programs: dict[str, Program] = {}
        self._building: dict[str, threading.Lock] = {}
        self._slots: dict[int, threading.Lock] = {}
        self._pools: dict[int, LocalPool] = {}
        self._closing = False

    def run(self, order: Order) -> Any:
        with self._slots.setdefault(order.slot, threading.Lock()):
            self._check_open()
            job = unpack(order.job, lambda bot: self._program(bot, order.archives.get(bot)))
            pool = self._pool(order.slot, order.share)
            pool.submit(None, job)
            return pool.next_done(self._check_open)[1]

    def close_when_released(self, lease: str, tasks: Container[str]) -> None:
        while lease in tasks:
            time.sleep(_LEASE_CHECK_SECONDS)
        _leases.pop(lease, None)
        self._closing = True
        for slot in [*self._slots.values()]:
            with slot:
                pass  # its job has now stopped
        with self._cleanup:
            for pool in self._pools.values():
                pool.close()

    def _check_open(self) -> None:
        if self._closing:
            raise Vacated

    def _program(self, bot: str, archive: bytes | None) -> Program:
        with self._building.setdefault(bot, threading.Lock()):
            self._check_open()
            if bot not in self._programs:
                if archive is None:
                    raise Vacated
                snapshot = thaw(archive, self._game, self._workspace)
                if snapshot.hash != bot:
                    raise Unusable("Its files changed on their way to a worker.")
                self._programs[bot] = build(snapshot, self._workspace)
            return self._programs[bot]

    def _pool(self, slot: int, share: Share) -> LocalPool:
        if slot in self._pools and self._pools[slot].share != share:
            self._pools.pop(slot).close()
        return self._pools.setdefault(slot, LocalPool(self._workspace, 1, share=share))
