"""One game of Trawl."""

from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from typing import Any

from hushroom.games import Chance, Outcome, State, View
from trawl.sea import Sea

TONNES = 10
"""In a shoal of size 1, on average."""
MOST_TAKEN = 0.5
"""Of a shoal in one day, by all the boats together."""

Spot = Sequence[float]


def miles(one: Spot, other: Spot) -> float:
    """Plain arithmetic gives the same digits on every machine, so an audit anywhere agrees."""
    across, down = one[0] - other[0], one[1] - other[1]
    return sqrt(across * across + down * down)


class Voyage(State):
    def __init__(self, sea: Sea, boats: int, net: float, days: int, chance: Chance) -> None:
        self.sea, self.net, self.days = sea, net, days
        draw = chance.generator()
        self.shoals = [
            (x + draw.random(), y + draw.random(), size * TONNES * draw.uniform(0.7, 1.3))
            for x, y, size in sea.banks
        ]
        self.boats: list[Spot] = [sea.harbour] * boats
        self.caught, self.sailed = [0.0] * boats, [0.0] * boats

    def pending(self) -> Sequence[int]:
        return range(len(self.boats) if self.turn <= self.days else 0)

    def start_view(self, seat: int) -> View:
        return {"seat": seat, "rows": [*self.sea.rows], "net": self.net, "days": self.days}

    def act_view(self, seat: int) -> View:
        shoals, boats = [[*each] for each in self.shoals], [[*each] for each in self.boats]
        return {"ask": "cast", "shoals": shoals, "boats": boats, "caught": self.caught[seat]}

    def check(self, seat: int, move: Any) -> str | None:
        if not (isinstance(move, list) and len(move) == 2 and {*map(type, move)} <= {int, float}):
            return "must cast at a spot, which is a list of two numbers, [x, y]"
        return None if self.sea.is_water(*move) else "cast on land, or off the map"

    def substitute(self, seat: int) -> tuple[Any, str]:
        return [*self.boats[seat]], "The boat stayed where it was."

    def hauls(self, boats: Sequence[Spot]) -> list[list[float]]:
        """For each shoal, what each boat would take from it."""
        hauls = []
        for shoal in self.shoals:
            grips = [max(0.0, 1 - miles(boat, shoal) / self.net) for boat in boats]
            each = MOST_TAKEN * shoal[2] / max(1, fsum(grips))
            hauls.append([grip * each for grip in grips])
        return hauls

    def apply(self, moves: Mapping[int, Any]) -> None:
        boats = [moves[seat] for seat in self.pending()]
        hauls = self.hauls(boats)
        for seat, boat in enumerate(boats):
            self.caught[seat] += fsum(haul[seat] for haul in hauls)
            self.sailed[seat] += miles(self.boats[seat], boat)
        both = zip(self.shoals, hauls, strict=True)
        self.shoals = [(x, y, tonnes - fsum(haul)) for (x, y, tonnes), haul in both]
        self.boats = boats
        self.turn += 1

    def outcome(self) -> Outcome:
        return Outcome("finished", [*self.caught])

    def seat_measures(self, seat: int) -> Mapping[str, float]:
        return {"miles": self.sailed[seat]}

    def narrate(self, moves: Mapping[int, Any]) -> list[str]:
        hauls = self.hauls([moves[seat] for seat in self.pending()])
        return [
            f"day {self.turn}: boat {seat} casts at ({x:.2f}, {y:.2f}), "
            f"and lands {fsum(haul[seat] for haul in hauls):.1f} tonnes"
            for seat, (x, y) in moves.items()
        ]
