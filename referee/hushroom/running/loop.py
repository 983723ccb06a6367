"""The one loop that gives batches to workers, and stores each as soon as it ends."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from hushroom.match.record import GameRecord
from hushroom.results.store import BatchPlan, Store
from hushroom.running.jobs import Batch
from hushroom.running.observer import Observer
from hushroom.running.pool import Pool
from hushroom.running.quarantine import Quarantine

_BATCHES_PER_WORKER = 3


class Finished(NamedTuple):
    plan: BatchPlan
    games: Sequence[GameRecord]
    worker: Hashable = None
    play_seconds: float = 0.0
    """Nothing for a batch that an earlier run played."""
    files: dict[str, int] | None = None


def play_and_store(
    plans: Iterable[BatchPlan],
    job_for: Callable[[BatchPlan], Batch],
    pool: Pool,
    store: Store,
    observer: Observer,
    quarantine: Quarantine | None = None,
) -> Iterator[Finished]:
    """Play what is not yet stored. Every batch is then yielded, in the order of the plans.

    Strikes are counted in that order. A batch that started early can be wrong about who is in
    quarantine. It is then played again in its place, which keeps the results those of one worker.
    """
    quarantine = quarantine or Quarantine(0)
    upcoming = _numbered(plans, store)
    uncounted: deque[BatchPlan] = deque()
    playing: dict[Hashable, tuple[BatchPlan, int]] = {}
    played_by: dict[str, tuple[Hashable, float, dict[str, int] | None]] = {}

    def submit(plan: BatchPlan, first_number: int) -> None:
        playing[plan.key] = plan, first_number
        pool.submit(plan.key, replace(job_for(plan), strikes=quarantine.strikes(plan)))

    while True:
        if uncounted and (plan := uncounted[0]).key not in playing:
            ids = store.games_of(plan.key)
            games = [store.stored_game(number).record for number in ids]
            if quarantine.count(plan, games):
                yield Finished(uncounted.popleft(), games, *played_by.pop(plan.key, ()))
            else:
                observer.expect(len(games))
                submit(plan, ids[0])
        elif len(playing) < _BATCHES_PER_WORKER * pool.size and (new := next(upcoming, None)):
            plan, first_number = new
            uncounted.append(plan)
            if first_number:
                submit(plan, first_number)
        elif playing:
            key, played, worker = pool.next_done()
            plan, first_number = playing.pop(key)
            store.add(plan, played, first_number)
            played_by[plan.key] = worker, played.play_seconds, played.files
            observer.finished(key, len(played.games))
        else:
            return


def _numbered(plans: Iterable[BatchPlan], store: Store) -> Iterator[tuple[BatchPlan, int]]:
    """Each with the number of its first game, or 0 if it is stored. No worker's speed shows."""
    free = store.free_numbers()
    for _, group in groupby(plans, lambda plan: (plan.division, plan.deals)):
        batches = [*group]
        unplayed = [plan for plan in batches if not store.games_of(plan.key)]
        unplayed.sort(key=lambda plan: plan.listed_as)
        numbers = {plan.key: free.take(len(plan.deals)) for plan in unplayed}
        yield from ((plan, numbers.get(plan.key, 0)) for plan in batches)
