"""A table of processes, and of bots that are launched by hand."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from hushroom.isolation.capacity import usable_cores
from hushroom.isolation.clock import table_time
from hushroom.isolation.launch import Program
from hushroom.isolation.output import Log
from hushroom.isolation.placement import Placement
from hushroom.isolation.tree import can_measure_waiting
from hushroom.isolation.workspace import Workspace
from hushroom.isolation.written import Keeper
from hushroom.match.conditions import MEGABYTE
from hushroom.match.record import SeatLog
from hushroom.seats.external import External, ExternalSeat
from hushroom.seats.process import ProcessSeat
from hushroom.seats.table import Seating, Table, Tell
from hushroom.seats.watch import Watch, Watched
from hushroom.seats.wired import WiredSeat
from hushroom.systems import system
from hushroom.wire.door import Door
from hushroom_protocol import messages

_GOODBYE_NS = 500_000_000
_LOG_BYTES = 64 * 1024
_ALL_LOGS_BYTES = 4 * 1024 * 1024


class WiredTable(Table):
    def __init__(
        self, workspace: Workspace, placement: Placement, tell: Tell, seating: Seating
    ) -> None:
        all_launched = all(isinstance(player, Program) for player in seating.players)
        self.isolation = workspace.isolation.name if all_launched else "process"
        self.clock = "fair" if all_launched and can_measure_waiting() else "wall"
        self.logs: list[SeatLog] = []
        self.files: Counter[str] = Counter()
        self._workspace, self._placement, self._tell = workspace, placement, tell
        self._seating, self._deal = seating, 0
        self._seats: dict[int, WiredSeat] = {}
        self._first_deals: dict[int, int] = {}
        self._doors: dict[int, Door] = {}
        self._watch = Watch(seating.conditions, placement, self._seats.values())

    def __exit__(self, *_: object) -> None:
        self.clear()
        for door in self._doors.values():
            door.close()
        self._watch.poller.close()

    def fill(self, wanted: Collection[int], deal: int) -> Mapping[int, WiredSeat]:
        """It waits for each new seat's hello."""
        wanted = set(wanted)
        self._dismiss([i for i, seat in self._seats.items() if seat.dead or i not in wanted])
        self._deal = deal
        if empty := [*wanted - self._seats.keys()]:
            self._placement.release(self._watch.load()[0])
            self._first_deals |= dict.fromkeys(empty, deal)
            self._launch(empty)
            self._placement.seated(*self._watch.load())
        return self._seats

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stopped processes can neither use up their time out of turn, nor pass a limit unseen."""
        self._watch.wait()
        trees = self._watch.load()[0]
        for tree in trees:
            tree.survey()
        pids = [pid for tree in trees for pid in tree.pids]
        system.suspend(pids)
        try:
            yield
        finally:
            system.resume(pids)

    def also_watch(self, descriptor: int, on_readable: Callable[[], object] | None) -> None:
        """While seats are waited for. `on_readable` may end the wait by raising. None forgets."""
        self._watch.poller.forget(descriptor)
        if on_readable:
            self._watch.poller.watch(descriptor, on_readable)

    def _launch(self, indexes: list[int]) -> None:
        # Or a bot could read its place from the order of process ids or start times.
        random.SystemRandom().shuffle(indexes)
        indexes.sort(key=lambda i: i if isinstance(self._seating.players[i], External) else -1)
        players = (self._seating.players[index] for index in indexes)
        self._workspace.isolation.prepare(each for each in players if isinstance(each, Program))
        launched: dict[Watched, int] = {}
        at_once = 2 * len(usable_cores()) + 2
        for count, index in enumerate(indexes, 1):
            self._seats[index] = seat = self._new_seat(index)
            launched[seat] = table_time()
            self._watch.let_start(launched, at_once)
            if count % 50 == 0:
                self._tell("status", "", f"started {count} of {len(indexes)} seats")
        self._watch.wait(launched)

    def _new_seat(self, index: int) -> WiredSeat:
        seating = self._seating
        player, label = seating.players[index], seating.labels[index] if seating.labels else ""
        if isinstance(player, External):
            if index not in self._doors:
                self._doors[index] = Door(self._workspace.root, player.listen, len(self._doors))
            notify = partial(self._tell, "notice", label)
            return ExternalSeat(self._watch, player, self._doors[index], label, notify)
        assert isinstance(player, Program)
        cap = min(_LOG_BYTES, _ALL_LOGS_BYTES // len(seating.players))

        def echo(text: str) -> None:
            self._tell("output", f"deal {self._deal}, {seat.moment}: {label}", text)

        log = Log(cap, echo if seating.echo else None)
        seat = ProcessSeat(self._watch, self._workspace, player, log, self._keeper(index, player))
        return seat

    def _keeper(self, index: int, program: Program) -> Keeper | None:
        if (keeping := self._seating.keeping) is None:
            return None
        place = keeping.folder and keeping.folder / f"deal-{self._first_deals[index]}-seat-{index}"
        return Keeper(program, place, self._seating.conditions.scratch_mb * MEGABYTE, self.files)

    def _dismiss(self, indexes: Sequence[int]) -> None:
        """Say goodbye, give the bots a moment to exit, and keep what they printed."""
        leaving = {index: self._seats.pop(index) for index in indexes}
        for seat in leaving.values():
            seat.tell(messages.bye())
        running = [*leaving.values()]
        deadline = table_time() + _GOODBYE_NS
        while running and table_time() < deadline:
            if running[-1].tree():
                self._watch.poller.run(0.002)
            else:
                running.pop()
        for index, seat in leaving.items():
            seat.close()
            if output := seat.output():
                self.logs.append(SeatLog(index, self._first_deals[index], output))
