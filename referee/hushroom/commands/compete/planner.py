"""A competition's divisions: the game's own or its rosters, for each combination of the sweep."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, permutations, product
from math import perm
from typing import Any

from hushroom.commands.compete.competition import Competition
from hushroom.commands.compete.sweep import in_words
from hushroom.errors import InputError
from hushroom.games import Chance, Division, Entrant, Lineup
from hushroom.games.rosters import Choose, Rosters, Seating
from hushroom.results.reader import Results
from hushroom.running.draw import draw_tables
from hushroom.submissions.bundled import bundled_names
from hushroom.userfiles import suggestion

_MOST_SEATINGS = 1_000_000


class Planner:
    def __init__(self, competition: Competition) -> None:
        _check_rosters(competition)
        self.seed, self.tables = competition.options.seed_or_new(), competition.options.tables
        self._competition, self._game = competition, competition.game
        self._drawn: dict[str, dict[Seating, None]] = {}
        """By division and in order, with those of teams that have left, since they may return."""
        self._sampled: set[str] = set()
        self._swept: dict[str, dict[str, Any]] = {}

    def recognise(self, earlier: Results) -> None:
        """A file keeps its own number of tables, unless more are asked for."""
        self.seed, self.tables = earlier.seed, self.tables or earlier.meta("settings").get("tables")
        for name, seatings in earlier.meta("drawn", {}).items():
            self._drawn[name] = dict.fromkeys(map(tuple, seatings))

    def facts(self) -> dict[str, Any]:
        """What a results file must know of the divisions that were last planned."""
        drawn = {name: [*seatings] for name, seatings in self._drawn.items()}
        sampling = {"drawn": drawn, "sampled": sorted(self._sampled)} if drawn else {}
        return sampling | ({"swept": self._swept} if self._swept else {})

    def divisions(
        self, entrants: Sequence[Entrant], yardsticks: Collection[str], *, outline: bool
    ) -> list[Division]:
        """An `outline` draws no tables: it shows only which divisions there are, and their size."""
        sweep, teams = self._competition.sweep, [each.team for each in entrants]
        combinations = [dict(zip(sweep, each, strict=True)) for each in product(*sweep.values())]
        seat = partial(self._seatings, yardsticks=yardsticks, outline=outline)
        if self._competition.rosters:
            ranked = [team for team in teams if team not in yardsticks]
            return [
                self._under(values, rosters.division(each, ranked if each == "together" else teams))
                for values in combinations
                for rosters in [self._rosters(values, seat)]
                for each in self._competition.rosters
            ]
        divisions = self._of_the_game(entrants, combinations)
        if outline or not self.tables:
            return divisions
        return [self._thinned(each, teams, yardsticks) for each in divisions]

    def _rosters(self, values: Mapping[str, Any], seat: Choose) -> Rosters:
        def choose(division: str, teams: Sequence[str], size: int) -> Iterable[Seating]:
            return seat(_name(division, values), teams, size)

        settings = {**self._competition.of_game, **values}
        return Rosters(self._game, settings, self._competition.house_bot, choose)

    def _of_the_game(
        self, entrants: Sequence[Entrant], combinations: Sequence[dict[str, Any]]
    ) -> list[Division]:
        """A division that a swept setting does not touch is played once, and not for each value."""
        sweep, settings = self._competition.sweep, self._competition.of_game
        plans = {repr(v): self._game.divisions(entrants, {**settings, **v}) for v in combinations}

        def touches(name: str, values: dict[str, Any], division: Division) -> bool:
            others = [plans[repr(values | {name: value})] for value in sweep[name]]
            return len(others) == 1 or any(division not in plan for plan in others)

        found = (
            self._under({k: v for k, v in values.items() if touches(k, values, each)}, each)
            for values in combinations
            for each in plans[repr(values)]
        )
        return [*{each.name: each for each in found}.values()] if sweep else [*found]

    def _under(self, values: Mapping[str, Any], division: Division) -> Division:
        if not values:
            return division
        name = _name(division.name, values)
        title = ", ".join(f"{k.replace('_', ' ')} {in_words(v)}" for k, v in values.items())
        plain = {key: _plain(value) for key, value in values.items()}
        self._swept[name] = {"of": division.title, "values": plain}
        labels = plain | {**division.labels}
        return replace(division, name=name, title=f"{division.title}, {title}", labels=labels)

    def _thinned(
        self, division: Division, teams: Sequence[str], yardsticks: Collection[str]
    ) -> Division:
        """Draws from the lineups that the game has listed."""
        listed: dict[Seating, list[Lineup]] = {}
        for lineup in division.lineups:
            seating = tuple(team for team in lineup.teams if team not in division.house)
            listed.setdefault(seating, []).append(lineup)
        if division.whole_field or len(sizes := {*map(len, listed)}) != 1:
            return division
        playing = {team for seating in listed for team in seating}
        teams = [team for team in teams if team in playing]
        chosen = self._seatings(division.name, teams, sizes.pop(), yardsticks, among=listed)
        return replace(division, lineups=tuple(x for seating in chosen for x in listed[seating]))

    def _seatings(
        self,
        name: str,
        teams: Sequence[str],
        size: int,
        yardsticks: Collection[str],
        outline: bool = False,
        among: Collection[Seating] | None = None,
    ) -> Iterable[Seating]:
        every = permutations(teams, size) if among is None else among
        if not self.tables and (count := perm(len(teams), size)) > _MOST_SEATINGS:
            raise InputError(
                f"{len(teams)} teams can be seated in {count:,} ways, which is too many to play. "
                f"Draw some of them, for example with --tables {20 * len(teams) // size}."
            )
        if outline or not self.tables or size < 2:
            return islice(every, 1) if outline else every
        drawn = self._drawn.setdefault(name, {})
        chosen = self._draw(name, self.tables, teams, size, yardsticks, among) or [*every]
        drawn |= dict.fromkeys(chosen)
        return chosen

    def _draw(
        self,
        name: str,
        count: int,
        teams: Sequence[str],
        size: int,
        yardsticks: Collection[str],
        among: Collection[Seating] | None,
    ) -> list[Seating]:
        """Nothing, if there are no more to draw from. A yardstick has tables of its own."""
        ranked = [team for team in teams if team not in yardsticks]

        def with_only(hosts: Seating, seatings: Iterable[Seating]) -> dict[Seating, None]:
            field = {*ranked, *hosts}
            return dict.fromkeys(each for each in seatings if {*hosts} <= {*each} <= field)

        self._sampled.discard(name)
        if (perm(len(ranked), size) if among is None else len(with_only((), among))) <= count:
            return []
        self._sampled.add(name)
        chosen = []
        for hosts in [(), *((team,) for team in teams if team in yardsticks)]:
            if (allowed := None if among is None else with_only(hosts, among)) == {}:
                continue
            kept = [s for s in with_only(hosts, self._drawn[name]) if among is None or s in among]
            wanted = max(1, count * size // len(ranked)) if hosts else count
            chance, others = Chance(self.seed, "tables", name, *hosts), size - len(hosts)
            chosen += draw_tables(
                chance, ranked, others, wanted, kept=kept, hosts=hosts, among=allowed
            )
        return chosen


def _check_rosters(competition: Competition) -> None:
    game, options, bot = competition.game, competition.options, competition.house_bot
    if options.rosters and not competition.rosters:
        raise InputError(
            f"{game.title} plans its own divisions, so it takes no rosters. "
            "`hushroom compete --help` lists its settings."
        )
    if "house" not in competition.rosters:
        if options.house_bot:
            raise InputError("A house bot plays only in the roster `house`. Add --rosters house.")
    elif bot not in (bundled := bundled_names(game.name)):
        hint = suggestion(bot, bundled) if bundled else f"{game.title} has none."
        raise InputError(f"The house bot {bot!r} is not a bundled bot. {hint}")


def _name(division: str, values: Mapping[str, Any]) -> str:
    """It has no comma and no equals sign, which --weights could not take."""
    parts = [division, *(f"{key}-{in_words(value)}" for key, value in values.items())]
    return "-".join(parts).replace(",", "%2C").replace("=", "%3D") if values else division


def _plain(value: Any) -> Any:
    """As a cell of an export. One item stands for a list of it."""
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return value if isinstance(value, int | float) else in_words(value)
