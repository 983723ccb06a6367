"""Games that only declare their rosters: one with a single seat, and one with any number."""

from hushroom.games import File, Game, Outcome, Setting, State


class Darts(Game):
    name = "darts"
    title = "Darts"
    sides = (0,)
    lower_is_better = True
    play_settings = competition_settings = (
        Setting("board", File, File("plain", b"7"), "it holds the number to hit"),
    )

    def begin(self, lineup, chance):
        return Throwing(int(lineup.options["board"].text) + chance.below(2), len(lineup.sides))


class Party(Darts):
    name = "party"
    sides = (0, 1, 2, 3)
    rosters = ("alone", "house", "pairs", "together")


class Throwing(State):
    def __init__(self, target, seats):
        self.target, self.seats, self.throws = target, seats, []

    def pending(self):
        return () if self.throws else range(self.seats)

    def act_view(self, seat):
        return {"ask": "throw", "seat": seat}

    def check(self, seat, move):
        return None if type(move) is int else "must throw a whole number"

    def substitute(self, seat):
        return 0, "It threw 0 instead."

    def apply(self, moves):
        self.throws = [moves[seat] for seat in range(self.seats)]

    def outcome(self):
        return Outcome("finished", [abs(throw - self.target) for throw in self.throws])

    def seat_measures(self, seat):
        return {"throw": self.throws[seat], "games": 1}
