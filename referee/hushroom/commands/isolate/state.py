"""A running simulator as the state of a match: each call of a player is one request."""

import base64
import sys
import weakref
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from hushroom.commands.isolate.engines import start_engine
from hushroom.games import Lineup, Outcome, State, View
from hushroom.games.mistakes import GameMistake
from hushroom.text import printable

FORFEIT, ERROR = "forfeit", "error"
_ENGINE_SECONDS = 600
_NO_ANSWER = False


class Simulation(State):
    """The engine sends ("ask", seat, name, data), and at last "scores", "failed" or "mistake"."""

    _grants_substitutes = False
    _may_not_repeat = True

    def __init__(self, game: str, lineup: Lineup, seed: int, forfeit: float) -> None:
        self._lineup, self._forfeit = lineup, forfeit
        self._seat: int | None = None
        self._view: View = {}
        self._blame = self._trace = ""
        self._measures: Sequence[Mapping[str, float]] = [{} for _ in lineup.sides]
        self._outcome = Outcome(ERROR, [None] * len(lineup.sides))
        self._engine = start_engine(game)
        self._close = weakref.finalize(self, self._engine.close)
        self._hear((lineup, seed))

    def pending(self) -> Sequence[int]:
        return () if self._seat is None else (self._seat,)

    def act_view(self, seat: int) -> View:
        return self._view

    def check(self, seat: int, move: Any) -> str | None:
        if self._blame:
            return self._blame
        try:
            base64.b64decode(str.encode(move), validate=True)
        except (TypeError, ValueError):
            return "is not one of this simulator's players"
        return None

    def substitute(self, seat: int) -> tuple[Any, str]:
        told = "The team forfeits the game." if self._blame else "The engine got a PlayerError."
        return _NO_ANSWER, told

    def apply(self, moves: Mapping[int, Any]) -> None:
        [move] = moves.values()
        self.turn += 1
        if self._blame:
            self._seat = None
        else:
            self._hear(None if move is _NO_ANSWER else base64.b64decode(move))

    def outcome(self) -> Outcome:
        return self._outcome

    def seat_measures(self, seat: int) -> Mapping[str, float]:
        return self._measures[seat]

    def narrate(self, moves: Mapping[int, Any]) -> list[str]:
        [(seat, move)] = moves.items()
        if self._blame:
            return self._trace.splitlines()
        answer = "gives no answer" if move is _NO_ANSWER else "answers"
        return [f"turn {self.turn}: seat {seat} {answer} `{self._view['ask']}`"]

    def _hear(self, answer: object) -> None:
        match self._engine.exchange(answer, _ENGINE_SECONDS):
            case ("ask", seat, name, data):
                self._seat = seat
                self._view = {"ask": name, "data": base64.b64encode(data).decode()}
                return
            case ("scores", scores, measures):
                self._measures = measures
                self._seat, self._outcome = None, Outcome("finished", scores)
            case ("failed", seat, is_booked, reason, trace):
                self._trace = printable(trace)
                self._fail(seat, is_booked, reason)
            case ("mistake", text):
                raise GameMistake(text)
            case _ if self.turn == 1:
                raise GameMistake("Its engine died or hung before it had called any player.")
            case _:  # which a team's value may have caused, but so may the machine
                self._seat = None
        self._close()

    def _fail(self, seat: int | None, is_booked: bool, reason: str) -> None:
        """Unless the team has its fault already, it gets one more request, to be booked for."""
        sides, last, self._seat = self._lineup.sides, self._seat, None
        if seat is None and len(self._lineup.teams) == 1:
            seat = last
        if seat is None:
            _warn(self._trace)
            return
        scores = [self._forfeit if side == sides[seat] else None for side in sides]
        self._outcome = Outcome(FORFEIT, scores)
        if not is_booked:
            self._seat, self._view, self._blame = seat, {"ask": "forfeit"}, reason


@cache
def _warn(trace: str) -> None:
    """No team's faults will tell of it."""
    print(f"A game is unscored, since the simulator failed.\n{trace}", file=sys.stderr)
