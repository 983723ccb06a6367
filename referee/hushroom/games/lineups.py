"""Who plays with whom."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Lineup:
    teams: tuple[str, ...]
    """One for each side."""
    sides: tuple[int, ...]
    """For each seat, the index of its team. The seats of a side share a score."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else the game needs in order to begin. It is stored as JSON."""

    def team_at(self, seat: int) -> str:
        return self.teams[self.sides[seat]]

    def seats_of(self, team: str) -> list[int]:
        return [seat for seat, side in enumerate(self.sides) if self.teams[side] == team]


@dataclass(frozen=True)
class Entrant:
    team: str
    only: Mapping[str, Any] = field(default_factory=dict)
    """The options that this team's bot is limited to, if any."""

    def plays(self, **options: Any) -> bool:
        return all(self.only.get(name, value) == value for name, value in options.items())


@dataclass(frozen=True)
class Case:
    """A lineup that `check` tries a bot in. The bot plays every side."""

    title: str
    lineup: Lineup
    stand_ins: Collection[int] = ()
    """Seats that get no process: the referee plays its substitute moves for them."""
    costly: bool = False
    """It is played only once, and only if the bot has passed the other cases."""


@dataclass(frozen=True)
class Division:
    """Lineups whose scores go into one table of standings."""

    name: str
    title: str
    lineups: tuple[Lineup, ...]
    labels: Mapping[str, Any] = field(default_factory=dict)
    """Extra keys for this division's rows of standings."""
    whole_field: bool = False
    """All teams play together: it comes last, leaves out the quarantined, and ranks nobody."""
    house: Mapping[str, str] = field(default_factory=dict)
    """Teams in the lineups that are played by a bundled bot and get no row: team to bot."""
    needs: str = "more teams that play it"
    """If it has no lineups, the user is told that it needs this."""
