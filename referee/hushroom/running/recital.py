"""A job that gives a bot the messages of its diaries. With no state, no move is checked."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from hushroom.match.conditions import Conditions
from hushroom.match.match import judge
from hushroom.results.diary import Diary
from hushroom.running.jobs import Worker
from hushroom.running.rerun import Comparison
from hushroom.seats.table import Player, Seating


@dataclass(frozen=True)
class Recital:
    player: Player
    diaries: Sequence[Diary]
    """Of one process, in the order of play."""

    def run(self, worker: Worker) -> list[tuple[int, Comparison]]:
        """Each answer with its game's number, up to the one at which the bot died."""
        answers, first = [], self.diaries[0]
        known = {each.name for each in fields(Conditions)}  # a later version may have more
        conditions = Conditions(**{k: v for k, v in first.conditions.items() if k in known})
        with worker.table(Seating(conditions, [self.player], [first.label], True)) as table:
            for diary in self.diaries:
                seat = table.fill([0], diary.deal)[0]
                for message, move, fault in diary.entries:
                    if message["type"] != "act":
                        seat.tell(message)
                        continue
                    seat.ask(message, message["time_ms"])
                    failure = judge(None, diary.seat, answer := seat.answer())
                    now = (None, failure.text) if failure else (answer.reply.move, None)  # type: ignore[union-attr]
                    if now == (None, None):  # it asked for the substitute, which was played then
                        now = move, None
                    both = Comparison(message["turn"], message["ask"], move, fault, *now)
                    answers.append((diary.number, both))
                    if answer.dead:
                        return answers
        return answers
