"""What most sparring bots share: a home on some turns of a cycle, and wandering on the rest."""

from typing import ClassVar

from hushroom_sdk import EscapeBot, EscapeTurn


class Habit(EscapeBot):
    period: ClassVar[int] = 2
    home_phases: ClassVar[tuple[int, ...]]
    """It looks for, and keeps, one home for each of these values of `turn % period`."""
    chance_to_yield: ClassVar[float] = 0.5
    """How readily it leaves a home where it meets the same player twice running."""

    def start(self) -> None:
        self.homes: dict[int, int] = {}
        self.company: dict[int, list[int]] = {phase: [] for phase in self.home_phases}
        self.last_tried = {phase: [0] * (self.players + 1) for phase in self.home_phases}

    def grab(self, turn: EscapeTurn) -> int:
        phase, last_phase = turn.number % self.period, (turn.number - 1) % self.period
        if turn.held is not None and last_phase in self.home_phases:
            self.last_tried[last_phase][turn.held] = turn.number
            self.review(last_phase, turn.held, turn.others)
        if phase in self.homes and self.homes[phase] != turn.forbidden:
            return self.homes[phase]
        # A crowd at one of my homes would bar me from it on the next turn, so those come last.
        homes = self.homes.values()
        if phase not in self.home_phases:
            return self.rng.choice([h for h in turn.legal if h not in homes] or turn.legal)
        tried = self.last_tried[phase]
        return min(turn.legal, key=lambda h: tried[h] + (h in homes) + self.rng.random())

    def review(self, phase: int, held: int, others: list[int]) -> None:
        met_again = set(others).intersection(self.company[phase])
        self.company[phase] = others
        if not others:
            self.homes[phase] = held
        elif met_again and self.rng.random() < self.chance_to_yield:
            self.homes.pop(phase, None)
