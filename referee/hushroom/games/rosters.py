"""The usual ways to seat a class, which a game gets without any code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice, permutations
from typing import TYPE_CHECKING, Any, Literal

from hushroom.errors import InputError
from hushroom.games.lineups import Division, Lineup

if TYPE_CHECKING:
    from hushroom.games.game import Game

Roster = Literal["tables", "alone", "house", "pairs", "together"]
Seating = tuple[str, ...]
Choose = Callable[[str, Sequence[str], int], Iterable[Seating]]
"""Given a division's name, its teams, and how many share a table: the seatings to play."""


def every_seating(division: str, teams: Sequence[str], size: int) -> Iterable[Seating]:
    return permutations(teams, size)


@dataclass(frozen=True)
class Rosters:
    game: "Game"
    settings: Mapping[str, Any]
    house_bot: str
    choose: Choose = every_seating

    def division(self, roster: Roster, teams: Sequence[str]) -> Division:
        game, sides = self.game, len(set(self.game.sides))
        needs = "a game with two sides or more" if sides < 2 else Division.needs
        match roster:
            case "tables":
                lineups = self._lineups(self.choose(game.name, teams, sides))
                return Division(game.name, game.title, lineups)
            case "alone":
                lineups = self._lineups([team] * sides for team in teams)
                return Division(roster, "Each team alone", lineups)
            case "house":
                house, places = f"{self.house_bot} (house)", range(sides if sides > 1 else 0)
                lineups = self._lineups(
                    [team if side == own else house for side in places]
                    for team in teams
                    for own in places
                )
                title, bots = f"Each team among {self.house_bot}", {house: self.house_bot}
                return Division(roster, title, lineups, house=bots, needs=needs)
            case "pairs":
                pairs = self.choose(roster, teams, 2) if sides > 1 else ()
                lineups = self._lineups([*islice(cycle(pair), sides)] for pair in pairs)
                return Division(roster, "Pairs", lineups, needs=needs)
            case "together":
                return Division(roster, "All together", self._together(teams))
        raise InputError(f"{game.title} has the roster {roster!r}, which does not exist.")

    def _together(self, teams: Sequence[str]) -> tuple[Lineup, ...]:
        """Everybody takes every side."""
        turns = range(len(teams) if len(teams) > 1 else 0)
        try:
            return self._lineups([*teams[turn:], *teams[:turn]] for turn in turns)
        except InputError as error:
            problem = str(error).partition(". ")[0].rstrip(".")
            raise InputError(f"The teams cannot all play together. {problem}.") from None

    def _lineups(self, seatings: Iterable[Sequence[str]]) -> tuple[Lineup, ...]:
        defaults = {setting.name: setting.default for setting in self.game.play_settings}
        settings = defaults | {**self.settings}
        return tuple(_merged(self.game.lineup(teams, settings)) for teams in seatings)


def _merged(lineup: Lineup) -> Lineup:
    """The sides of one team become one side, since a team has one score in a game."""
    teams = tuple(dict.fromkeys(lineup.teams))
    if len(teams) == len(lineup.teams):
        return lineup
    sides = tuple(teams.index(lineup.teams[side]) for side in lineup.sides)
    return replace(lineup, teams=teams, sides=sides)
