"""A batch with the watch on limits taken out, which no flag allows."""

from dataclasses import dataclass
from unittest import mock

from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.match.conditions import Conditions
from hushroom.match.match import Setup
from hushroom.match.record import Played
from hushroom.running.jobs import Batch, Worker
from hushroom.running.pool import LocalPool, in_order
from hushroom.seats.process import ProcessSeat
from hushroom.submissions.build import build
from hushroom.submissions.snapshot import snapshot_of


@dataclass(frozen=True)
class Unwatched:
    batch: Batch

    def run(self, worker: Worker) -> Played:
        with mock.patch.object(ProcessSeat, "inspect", lambda _: None):
            return self.batch.run(worker)


def decisions_a_second(*, guarded: bool) -> float:
    """The worker must be able to import this module."""
    game = find_game("guess-my-hand")
    with (
        open_workspace("required" if guarded else "off") as workspace,
        LocalPool(workspace, 1) as pool,
    ):
        program = build(snapshot_of("random", game, workspace), workspace)
        lineup = game.lineup(["a", "b"], {})
        batch = Batch(Setup(game.name, lineup, "bench", Conditions()), [program] * 2, range(1, 201))
        ((played, _),) = in_order(pool, [batch if guarded else Unwatched(batch)])
    return sum(record.decisions for record in played.games) / played.play_seconds
