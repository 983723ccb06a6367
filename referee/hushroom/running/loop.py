"""Gives a division's batches to workers, and stores them in the order of the schedule."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable

from hushroom.results.store import BatchPlan, Store, count_strikes, stored_keys
from hushroom.running.jobs import Batch, Played
from hushroom.running.observer import Observer
from hushroom.running.pool import Pool
from hushroom.running.quarantine import Strikes

_BATCHES_AHEAD_PER_WORKER = 6


def play_division(
    plans: Iterable[BatchPlan],
    job_for: Callable[[BatchPlan], Batch],
    strikes: Strikes,
    store: Store,
    pool: Pool,
    observer: Observer,
) -> None:
    """Play what is not yet stored, and leave the division's count in `strikes`.

    A batch may start before the earlier ones have ended, so it can be wrong about who is in
    quarantine. It is then played again, which keeps the results those of a single worker.
    """
    stored, upcoming = stored_keys(store), iter(plans)
    window: deque[BatchPlan] = deque()
    submitted = 0
    done: dict[Hashable, Played] = {}
    while True:
        if window and window[0].key in stored:
            count_strikes(store, window.popleft(), strikes)
        elif submitted < _BATCHES_AHEAD_PER_WORKER * pool.size and (plan := next(upcoming, None)):
            window.append(plan)
            if plan.key not in stored:
                pool.submit(plan.key, job_for(plan))
                submitted += 1
        elif not window:
            return
        elif (plan := window[0]).key not in done:
            key, result, _ = pool.next_done()
            done[key] = result
        elif _benched_rightly(plan, played := done.pop(plan.key), strikes):
            store.add(window.popleft(), played)
            submitted -= 1
            for game in played.games:
                strikes.add_game(plan.lineup, game)
            observer.finished(plan.key, len(played.games))
        else:
            pool.submit(plan.key, job_for(plan))


def _benched_rightly(plan: BatchPlan, played: Played, strikes: Strikes) -> bool:
    strikes = strikes.copy()
    for game in played.games:
        if strikes.benched_seats(plan.lineup) != list(game.benched):
            return False
        strikes.add_game(plan.lineup, game)
    return True
