"""A batch with the watch on limits taken out, which no flag allows."""

from dataclasses import dataclass
from unittest import mock

from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.match.conditions import Conditions
from hushroom.running.jobs import Batch, Played
from hushroom.running.pool import LocalPool, in_order
from hushroom.seats.seat import Seat
from hushroom.seats.table import Host
from hushroom.submissions.build import build
from hushroom.submissions.snapshot import snapshot_of


@dataclass(frozen=True)
class Unwatched:
    batch: Batch

    def run(self, host: Host) -> Played:
        with mock.patch.object(Seat, "inspect", lambda _: None):
            return self.batch.run(host)


def decisions_a_second(*, guarded: bool) -> float:
    """The worker must be able to import this module."""
    game = find_game("guess-my-hand")
    with (
        open_workspace("required" if guarded else "off") as workspace,
        LocalPool(workspace, 1) as pool,
    ):
        program = build(snapshot_of("random", game, workspace), workspace)
        lineup = game.lineup(["a", "b"], {})
        batch = Batch(game.name, lineup, [program] * 2, "bench", range(1, 401), Conditions())
        ((played, _),) = in_order(pool, [batch if guarded else Unwatched(batch)])
    return sum(record.decisions for record in played.games) / played.play_seconds
