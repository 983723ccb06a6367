"""Co-ordinated play in a small room: odd and even turns each search for a seating of their own.

A player that alternates between two homes is never barred from either by the no-repeat rule, and
the game ends when the first of the two seatings is complete.

The hard part is breaking ties, such as who goes back to a handle that two players found at once.
So no rule is written here. A player lists a few clues about each handle, adds up their weights,
and prefers the handles with the highest sums. `python -m scripts.escape.learn` learns the weights
by self-play, and they are plain text in weights/.
"""

import math
from functools import cache
from pathlib import Path
from random import Random

from hushroom_bots.escape.champion.diary import NO_VISIT, Diary, crowd
from hushroom_bots.escape.champion.guest import Guest
from hushroom_sdk import EscapeTurn

WEIGHTS = Path(__file__).with_name("weights")
LEARNED_FOR = {3: 3, 4: 4, 5: 5, 6: 7, 9: 10, 20: 30}
"""From the smallest room that uses a file of weights, to the room in which it was learned."""
LAST_DISTINCT_TURN = 15  # later turns are all alike


@cache
def weights_for(players: int) -> dict[str, float]:
    size = LEARNED_FOR[max(smallest for smallest in LEARNED_FOR if smallest <= players)]
    rows = (line.split(" ", 1) for line in (WEIGHTS / f"{size}.txt").read_text().splitlines())
    return {clue: float(weight) for weight, clue in rows}


class TwoSeatings:
    def __init__(self, players: int, rng: Random) -> None:
        self.rng = rng
        self.weights = weights_for(players)
        # The weights know little of what self-play seldom reaches, such as the aftermath of a
        # fault. A game that lasts over twice the usual time goes on by written rules instead.
        self.patience = 3 * players + 10
        self.fallback = Guest(players, rng)
        self.now, self.other = Diary(), Diary()
        """The diaries of this turn's seating and of last turn's."""
        self.echo = "alone"
        """How last turn's company compared with that of the turn before."""

    def grab(self, turn: EscapeTurn) -> int:
        if turn.number > self.patience:
            return self.fallback.grab(turn)
        if turn.held is not None:
            self.learn(turn.number - 1, turn.held, frozenset(turn.others))
        legal = turn.legal
        seen = self.now.visits.keys() | self.other.visits.keys()
        unseen_odds = self.odds(turn.number, 0)  # no handle is 0, so it stands for the unseen ones
        odds = [self.odds(turn.number, h) if h in seen else unseen_odds for h in legal]
        return self.rng.choices(legal, odds)[0]

    def learn(self, turn: int, held: int, faces: frozenset[int]) -> None:
        self.now.record(turn, held, faces)
        self.now, self.other = self.other, self.now
        again = faces & self.now.latest.faces
        repeats = "none" if not again else "all" if again == faces else "some"
        self.echo = f"{crowd(faces)}-{repeats}" if faces else "alone"

    def odds(self, turn: int, handle: int) -> float:
        return math.exp(sum([self.weights.get(clue, 0) for clue in self.clues(turn, handle)]))

    def clues(self, turn: int, handle: int) -> list[str]:
        """scripts/escape/learn_weights.cpp must describe a handle in the same words."""
        visit = self.now.visits.get(handle, NO_VISIT)
        across = self.other.visits.get(handle, NO_VISIT)
        # A round is an odd turn and an even one. These count 0, 1, and 2 or more.
        rounds_since = min(2, (turn - visit.turn) // 2 - 1) if visit.turn else 0
        rounds_before = min(2, (visit.turn - 1) // 2) if visit.turn else 0
        rounds_so_far = max(0, min(2, (turn - 3) // 2))
        vacated = _word(self.now.vacated(handle))

        # My tie to the handle in this seating, and in the other.
        if not visit.faces:
            tie = visit.story
        else:
            tie = "home" if handle == self.now.home else "earlier" if rounds_since else "just"
        other = "unseen" if not across.turn else "just" if across.turn == turn - 1 else "earlier"
        return [
            f"story {visit.story}",
            f"homes {_word(handle == self.now.home)} {_word(handle == self.other.home)}",
            f"visit {visit.story} {rounds_since} {rounds_before} {vacated}",
            f"across {across.story} {other} {tie}",
            f"retry {'unseen' if rounds_since else visit.story} {rounds_so_far} {self.echo}",
            f"lately {tie} {self.now.latest.story} {vacated}",
            f"clock {min(turn, LAST_DISTINCT_TURN)} {tie} {other}",
            f"last {tie} {other} {self.other.latest.story} {self.echo}",
        ]


def _word(truth: bool) -> str:
    return "yes" if truth else "no"
