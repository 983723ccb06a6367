"""Drawing some of the possible tables, as evenly as can be, without listing them all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, islice, permutations
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from hushroom.games import Chance
from hushroom.games.rosters import Seating

_FEW_GROUPS = 2000
_ROUNDS, _TRIES = 40, 200
_SEATINGS_TRIED = 120

Group = tuple[int, ...]
"""Those who share a table, by their places among the teams, in rising order."""


def draw_tables(
    chance: Chance,
    teams: Sequence[str],
    size: int,
    count: int,
    *,
    kept: Sequence[Seating] = (),
    hosts: Seating = (),
    among: Collection[Seating] | None = None,
) -> list[Seating]:
    """Adds to the `kept` until there are `count`, and every team has had its share of so many.

    The `hosts` sit at every table, beside `size` of the teams. `among` limits the choice.
    """
    place = {team: index for index, team in enumerate(teams)}

    def group_of(seating: Seating) -> Group:
        return tuple(sorted(place[team] for team in seating if team not in hosts))

    listed: dict[Group, list[Seating]] = defaultdict(list)
    for seating in among or ():
        listed[group_of(seating)].append(seating)

    def seatings(group: Group) -> Iterable[Seating]:
        return listed[group] if listed else permutations([*hosts, *(teams[t] for t in group)])

    room = {group: len(each) for group, each in listed.items()} or factorial(size + len(hosts))
    company = _Company(chance, len(teams), size, room, [*map(group_of, kept)])
    company.fill(count)
    company.mix()
    wanted = _in_turn([[*hosts, *(teams[t] for t in group)] for group in company.drawn])
    return [*kept, *_settled(wanted, [*map(seatings, company.drawn)], kept, among)]


class _Company:
    """Who shares each table. Equal numbers of games come first, and then of meetings."""

    def __init__(
        self, chance: Chance, teams: int, size: int, room: dict[Group, int] | int, kept: list[Group]
    ) -> None:
        """`room` is the number of seatings of each group that may be drawn, or of any."""
        self.drawn: list[Group] = []
        self._chance, self._teams, self._size, self._room = chance, teams, size, room
        self._games, self._met = np.zeros(teams, int), np.zeros((teams, teams), int)
        self._used: Counter[Group] = Counter()
        for group in kept:
            self._count(group, 1)
        self._listed: NDArray[np.intp] | None = None
        if isinstance(room, dict):
            self._listed = np.array([*room], np.intp)
        elif comb(teams, size) <= _FEW_GROUPS:
            self._listed = np.array([*combinations(range(teams), size)], np.intp)

    def fill(self, count: int) -> None:
        tables = self._used.total()
        while tables + len(self.drawn) < count and self._add():
            pass
        for team in self._chance.shuffled(range(self._teams)):
            while self._games[team] < count * self._size // self._teams and self._add(team):
                pass

    def mix(self) -> None:
        """The last tables had little choice, so trade teams between tables where that helps."""
        if not self.drawn or self._size < 2:
            return
        for lap in range(_ROUNDS):
            met = self._met[np.triu_indices(self._teams, 1)]
            if np.ptp(met) <= 1 and np.ptp(self._games) <= 1:
                return
            groups = np.array(self.drawn)
            most = self._met[groups[:, :, None], groups[:, None, :]].max(axis=2)
            crowded = np.argwhere(most >= min(most.max(), met.min() + 2)).tolist()
            for attempt in range(_TRIES):
                chance = self._chance.stream("mix", lap, attempt)
                table, seat = chance.stream("from").choice(crowded)
                other, index = divmod(chance.below(groups.size), self._size)
                self._trade(table, self.drawn[table][seat], other, self.drawn[other][index])

    def _add(self, team: int | None = None) -> bool:
        """The best group that has room, and that holds this team."""
        chance = self._chance.stream("table", len(self.drawn))
        luck = np.array(chance.shuffled(range(self._teams)))
        groups = self._listed if self._listed is not None else self._promising(luck, team)
        groups = groups if team is None else groups[(groups == team).any(axis=1)]
        met = self._met[groups[:, :, None], groups[:, None, :]].sum(axis=(1, 2))
        for index in np.lexsort((luck[groups].sum(axis=1), met, self._games[groups].sum(axis=1))):
            if self._has_room(group := tuple(sorted(groups[index].tolist()))):
                self.drawn.append(group)
                self._count(group, 1)
                return True
        return False

    def _promising(self, luck: NDArray[np.intp], team: int | None) -> NDArray[np.intp]:
        """All but one seat are filled with the best team for each, and the last with anybody."""
        chosen = [team] if team is not None else []
        while True:
            order = np.lexsort((luck, self._met[chosen].sum(axis=0), self._games))
            others = order[(order[:, None] != chosen).all(axis=1)]
            if len(chosen) >= self._size - 1:
                groups = np.column_stack([np.tile(chosen, (len(others), 1)), others])
                return groups[:, : self._size].astype(np.intp)
            chosen.append(int(others[0]))

    def _trade(self, table: int, team: int, other_table: int, other: int) -> None:
        """If the other team has had fewer games, it takes the place and keeps its own."""
        if other in self.drawn[table]:
            return
        moves = [(table, team, other)]
        if self._games[team] - self._games[other] < 2:
            moves.append((other_table, other, team))
        after = {t: tuple(sorted({*self.drawn[t], new} - {old})) for t, old, new in moves}
        if not all(len(each) == self._size and self._has_room(each) for each in after.values()):
            return
        met = self._met.item
        change = sum(
            met(new, mate) - met(old, mate) + 1
            for place, old, new in moves
            for mate in {*self.drawn[place]} - {old, *self.drawn[table + other_table - place]}
        )
        if change <= 0 or len(moves) == 1:
            for place, group in after.items():
                self._count(self.drawn[place], -1)
                self._count(group, 1)
                self.drawn[place] = group

    def _has_room(self, group: Group) -> bool:
        room = self._room
        return self._used[group] < (room.get(group, 0) if isinstance(room, dict) else room)

    def _count(self, group: Group, step: int) -> None:
        self._used[group] += step
        for team in group:
            self._games[team] += step
        for pair in permutations(group, 2):
            self._met[pair] += step


def _in_turn(tables: Sequence[Sequence[str]]) -> list[Seating]:
    """Seats them so that each team takes every seat once before it takes any again.

    This is König's colouring of edges, with a vertex for each table and each lap of a team.
    """
    at_table: list[dict[int, tuple[str, int]]] = [{} for _ in tables]
    of_lap: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
    played: Counter[str] = Counter()

    def path(lap: tuple[str, int], seat: int, spare: int) -> Iterator[int]:
        while seat in of_lap[lap]:
            yield (table := of_lap[lap][seat])
            lap = at_table[table][spare]

    for table, teams in enumerate(tables):
        for seat, team in enumerate(teams):
            lap = team, played[team] // len(teams)
            played[team] += 1
            spare = min({*range(len(teams))} - of_lap[lap].keys())
            swapped = [(each, at_table[each]) for each in path(lap, seat, spare)]
            for _, seated in swapped:
                del of_lap[seated[seat]][seat], of_lap[seated[spare]][spare]
            for each, seated in swapped:
                seated[seat], seated[spare] = seated[spare], seated[seat]
                of_lap[seated[seat]][seat] = of_lap[seated[spare]][spare] = each
            at_table[table][seat], of_lap[lap][seat] = lap, table
    return [tuple(seated[seat][0] for seat in range(len(seated))) for seated in at_table]


def _settled(
    wanted: list[Seating],
    choices: list[Iterable[Seating]],
    kept: Sequence[Seating],
    among: Collection[Seating] | None,
) -> list[Seating]:
    """A seating that is taken, or not allowed, gives way to the free one that is most even."""
    taken, settled = {*kept}, {}
    for index, seating in enumerate(wanted):
        if seating not in taken and (among is None or seating in among):
            taken.add(seating)
            settled[index] = seating
    seats = Counter(pair for seating in taken for pair in enumerate(seating))
    for index in (index for index in range(len(wanted)) if index not in settled):
        free = islice((each for each in choices[index] if each not in taken), _SEATINGS_TRIED)
        settled[index] = best = min(
            free, key=lambda each: sum(map(seats.__getitem__, enumerate(each)))
        )
        taken.add(best)
        seats.update(enumerate(best))
    return [settled[index] for index in range(len(wanted))]
