"""The rules of Escape. See docs/games.md."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from hushroom.games import Chance, Generator, Lineup, Outcome, State, View
from hushroom.games.state import Steps, quote


class Numbering:
    """One seat's private names for the handles and the players."""

    def __init__(self, handles: Sequence[int], players: Sequence[int]) -> None:
        # Arrays, because a room of 1,000 holds two million of these numbers.
        self.handles = array("H", handles)
        """The room's handle, from 0, for each of the seat's own, less one."""
        self.players = array("H", players)
        """The seat's own number for the player in each seat."""

    @classmethod
    def drawn(cls, seat: int, size: int, chance: Chance) -> "Numbering":
        players = chance.stream("players", size, seat).shuffled(range(2, size + 1))
        players.insert(seat, 1)
        return cls(chance.stream("handles", size, seat).shuffled(range(size)), players)


class Room(State):
    _grants_substitutes = False

    def __init__(self, lineup: Lineup, numberings: Sequence[Numbering], chance: Chance) -> None:
        self.size = len(numberings)
        self.numberings = numberings
        self.max_faults = lineup.options["max_faults"]
        self._lineup = lineup
        self._max_turns: int = lineup.options["max_turns"]
        self._chance = chance
        self._held: list[int | None] = [None] * self.size
        self._crowd_of: list[list[int]] = [[seat] for seat in range(self.size)]
        self._outcome: Outcome | None = None

    def pending(self) -> Sequence[int]:
        return () if self._outcome else range(self.size)

    def start_view(self, seat: int) -> View:
        mode = self._lineup.options["mode"]
        return {"players": self.size, "mode": mode, "max_turns": self._max_turns}

    def act_view(self, seat: int) -> View:
        held, crowd = self._held[seat], self._crowd_of[seat]
        if len(crowd) == 1:
            return {"ask": "grab", "held": held, "others": [], "forbidden": None}
        names = self.numberings[seat].players
        others = sorted([names[other] for other in crowd if other != seat])
        return {"ask": "grab", "held": held, "others": others, "forbidden": held}

    def check(self, seat: int, move: Any) -> str | None:
        if type(move) is not int:
            return f"grabbed {quote(move)}, but a handle is an integer from 1 to {self.size}"
        if not 1 <= move <= self.size:
            return f"grabbed handle {move}, but the handles are numbered from 1 to {self.size}"
        if move == self._forbidden(seat):
            return (
                f"grabbed handle {move} again after sharing it last turn, "
                "which the no-repeat rule forbids"
            )
        return None

    def substitute(self, seat: int) -> tuple[int, str]:
        legal = [handle for handle in range(1, self.size + 1) if handle != self._forbidden(seat)]
        handle = self._chance.stream("substitute", self.turn, seat).choice(legal)
        return handle, f"The referee grabbed handle {handle} instead."

    def apply(self, moves: Mapping[int, int]) -> None:
        crowds = self.crowds(moves)
        for crowd in crowds.values():
            for seat in crowd:
                self._held[seat] = moves[seat]
                self._crowd_of[seat] = crowd
        if len(crowds) == self.size:
            self._outcome = Outcome("escaped", [self.turn] * self.size)
        elif self.turn >= self._max_turns or self.size == 2:  # two would collide for ever
            self._outcome = Outcome("capped", [self._max_turns] * self.size)
        else:
            self.turn += 1

    def lose(self, seats: Sequence[int]) -> None:
        sides = self._lineup.sides
        to_blame = {sides[seat] for seat in seats}
        scores = [self._max_turns if side in to_blame else None for side in sides]
        self._outcome = Outcome("abandoned", scores)

    def stop(self) -> None:
        self._outcome = Outcome("capped", [self.turn] * self.size)

    def outcome(self) -> Outcome:
        assert self._outcome is not None
        return self._outcome

    def crowds(self, moves: Mapping[int, int]) -> dict[int, list[int]]:
        """The seats that these moves put on each of the room's handles."""
        crowds: dict[int, list[int]] = {}
        for seat, handle in moves.items():
            crowds.setdefault(self.numberings[seat].handles[handle - 1], []).append(seat)
        return crowds

    def narrate(self, moves: Mapping[int, int]) -> list[str]:
        crowds = self.crowds(moves)
        shared = [
            f"seats {', '.join(map(str, sorted(crowd)))} share handle {handle + 1}"
            for handle, crowd in sorted(crowds.items())
            if len(crowd) > 1
        ]
        return [
            f"turn {self.turn}: {len(crowds)} of {self.size} held; "
            + ("; ".join(shared) or "everybody is alone")
        ]

    def twin(self, steps: Steps, seat: int, rng: Generator) -> tuple["Room", Steps, int]:
        """The seats and the room's handles are renumbered, and so are the others' private names."""
        everyone, other = range(self.size), Chance(str(rng.random()))
        new_seat, new_handle = rng.sample(everyone, self.size), rng.sample(everyone, self.size)
        numberings = [Numbering.drawn(each, self.size, other) for each in everyone]
        own = self.numberings[seat]
        players = [own.players[new_seat.index(each)] for each in everyone]
        numberings[new_seat[seat]] = Numbering([new_handle[h] for h in own.handles], players)

        def renamed(mover: int, move: int) -> int:
            handle = new_handle[self.numberings[mover].handles[move - 1]]
            return 1 + numberings[new_seat[mover]].handles.index(handle)

        steps = [{new_seat[s]: renamed(s, move) for s, move in step.items()} for step in steps]
        return Room(self._lineup, numberings, other), steps, new_seat[seat]

    def _forbidden(self, seat: int) -> int | None:
        return self._held[seat] if len(self._crowd_of[seat]) > 1 else None
