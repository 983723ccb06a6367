"""The job that plays one game no faster than it is watched."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hushroom.errors import HushroomError
from hushroom.games.presentation import Presentation, page_json
from hushroom.games.registry import find_game
from hushroom.match.match import Match, Step, play
from hushroom.match.record import Played, side_scores
from hushroom.match.replay import Overheard
from hushroom.match.seat import Seat
from hushroom.running.jobs import Batch, Worker
from hushroom.seats.human import HumanSeat, People
from hushroom_protocol import Message

MOST_MOVES = 500_000


class PlayOn(NamedTuple):
    """A page wants to show the game after this many steps."""

    position: int


@dataclass(frozen=True)
class LiveGame:
    """It tells its progress as JSON: `truth` is for all to see, and `private` for one person."""

    batch: Batch
    """Of one deal."""
    humans: Sequence[int]
    """The seats that people play, in order."""

    def run(self, worker: Worker) -> Played:
        match, wanted = Match(self.batch.setup, self.batch.deals[0]), 0
        worker.tell("begun", "", "")
        story = _Story(match)
        with worker.table(self.batch.seating()) as table:

            def show(seat: int, update: dict[str, Any]) -> None:
                worker.tell("private", str(seat), page_json(update))

            people = People(match.state, show, worker.listen, table.paused)
            players = match.players()
            seats = {**table.fill([s for s in players if s not in self.humans], match.deal)}
            seats |= {seat: HumanSeat(seat, people) for seat in players if seat in self.humans}
            for position, update in enumerate(story.updates(seats)):
                worker.tell("truth", "", update)
                if position >= wanted and not self.humans:  # people set the pace by moving
                    with table.paused():
                        while position >= wanted:
                            wanted = max(wanted, worker.listen().position)
        worker.tell("truth", "", story.ending())
        return Played([match.record()], table.logs, table.isolation, table.clock, 0.0)


class _Story:
    """A game as the updates that the viewer reads, each of which completes one position.

    A seat learns how a step went from its next request, so play runs one step ahead of them.
    """

    def __init__(self, match: Match) -> None:
        self._match = match
        self._presentation = find_game(match.setup.game).presentation() or Presentation()
        self._sent: list[tuple[int, Message]] = []
        self._held_back = page_json({"opening": self._presentation.opening(match.state)})

    def updates(self, seats: Mapping[int, Seat]) -> Iterator[str]:
        match, moves = self._match, 0
        connected = {i: Overheard(seat, i, self._sent) for i, seat in seats.items() if seat.next_id}
        for step in play(match, {**seats, **connected}):
            if (moves := moves + len(step.moves)) > MOST_MOVES:
                raise HushroomError(
                    f"A live game stops after {MOST_MOVES:,} moves. "
                    "To see a longer one, use `hushroom play --out` and `hushroom replay`."
                )
            update = self._update(step, nextTurn=match.state.turn)
            self._held_back = self._played(step)
            yield update

    def ending(self) -> str:
        outcome = self._match.outcome()
        scores = side_scores(self._match.setup.lineup, outcome.scores)
        return self._update(None, outcome=outcome.name, scores=[*scores.values()])

    def _played(self, step: Step) -> str:
        state, still_in = self._match.state, set(self._match.to_ask([*step.faults]))
        faults = [f._asdict() | {"out": seat not in still_in} for seat, f in step.faults.items()]
        frame = self._presentation.frame(state, step.moves)
        return page_json({"turn": state.turn, "frame": frame, "faults": faults})

    def _update(self, step: Step | None, **facts: Any) -> str:
        rows = [[seat, *_row(seat, message, step)] for seat, message in self._sent]
        self._sent.clear()
        own = page_json({"type": "position", "rows": rows, **facts})
        # The step was encoded before the state moved on.
        return f'{own[:-1]},"played":{self._held_back}}}'


def _row(seat: int, message: Message, step: Step | None) -> list[Any]:
    """As a replay has it: the step, the message, and then the move if the seat itself made it."""
    if step is None or message["type"] == "start":
        return [None, message]
    own_move = message["type"] == "act" and seat not in step.faults
    return [step.number, message, step.moves[seat]] if own_move else [step.number, message]
