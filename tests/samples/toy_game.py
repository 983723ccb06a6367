"""A third game, from outside the package. docs/writing-a-game.md shows it."""

from hushroom.games import Game, Outcome, Setting, State


class Nearest(Game):
    name = "nearest"
    title = "Nearest"
    lower_is_better = True
    play_settings = competition_settings = (Setting("highest", int, 10, "the top number", 1),)

    def begin(self, lineup, chance):
        return Guessing(lineup.options["highest"], chance)


class Guessing(State):
    def __init__(self, highest, chance):
        self.highest, self.secret, self.misses = highest, chance.below(highest) + 1, None

    def pending(self):
        return () if self.misses else (0, 1)

    def act_view(self, seat):
        return {"ask": "pick", "highest": self.highest}

    def check(self, seat, move):
        legal = type(move) is int and 1 <= move <= self.highest
        return None if legal else f"must pick a number from 1 to {self.highest}"

    def substitute(self, seat):
        return 1, "The referee picked 1 instead."

    def apply(self, moves):
        self.misses = [abs(moves[seat] - self.secret) for seat in (0, 1)]

    def outcome(self):
        return Outcome("finished", self.misses)
