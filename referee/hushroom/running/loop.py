"""The one loop that gives batches to workers, and stores them in the order of the schedule."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from hushroom.match.record import Played
from hushroom.results.store import BatchPlan, Store
from hushroom.running.jobs import Batch
from hushroom.running.observer import Observer
from hushroom.running.pool import Pool
from hushroom.running.quarantine import Strikes

_BATCHES_AHEAD_PER_WORKER = 6


class Finished(NamedTuple):
    plan: BatchPlan
    played: Played
    worker: Hashable


def play_and_store(
    plans: Iterable[BatchPlan],
    job_for: Callable[[BatchPlan], Batch],
    pool: Pool,
    store: Store,
    observer: Observer,
    strikes: Strikes | None = None,
) -> Iterator[Finished]:
    """Play what is not yet stored, and leave the count in `strikes`.

    A batch may start before the earlier ones have ended, so it can be wrong about who is in
    quarantine. It is then played again, which keeps the results those of a single worker.
    """
    strikes = strikes or Strikes(0)
    stored, upcoming = store.stored_keys(), iter(plans)
    window: deque[BatchPlan] = deque()
    submitted = 0
    done: dict[Hashable, tuple[Played, Hashable]] = {}
    while True:
        if window and window[0].key in stored:
            plan = window.popleft()
            for game in store.records_of(plan.key):
                strikes.add_game(plan.lineup, game)
        elif submitted < _BATCHES_AHEAD_PER_WORKER * pool.size and (new := next(upcoming, None)):
            window.append(new)
            if new.key not in stored:
                pool.submit(new.key, replace(job_for(new), strikes=strikes))
                submitted += 1
        elif not window:
            return
        elif (plan := window[0]).key not in done:
            key, result, worker = pool.next_done()
            done[key] = result, worker
        elif _benched_rightly(plan, done[plan.key][0], strikes):
            played, worker = done.pop(plan.key)
            store.add(window.popleft(), played)
            submitted -= 1
            for game in played.games:
                strikes.add_game(plan.lineup, game)
            observer.finished(plan.key, len(played.games))
            yield Finished(plan, played, worker)
        else:
            del done[plan.key]
            pool.submit(plan.key, replace(job_for(plan), strikes=strikes))


def _benched_rightly(plan: BatchPlan, played: Played, strikes: Strikes) -> bool:
    strikes = strikes.copy()
    for game in played.games:
        if strikes.benched_seats(plan.lineup) != list(game.benched):
            return False
        strikes.add_game(plan.lineup, game)
    return True
