"""What a game declares about itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any, ClassVar

from hushroom.errors import InputError
from hushroom.games.chance import Chance
from hushroom.games.course import CourseInterface
from hushroom.games.lineups import Case, Division, Entrant, Lineup
from hushroom.games.presentation import Presentation
from hushroom.games.rosters import Roster, Rosters
from hushroom.games.settings import Setting
from hushroom.games.state import State
from hushroom.text import counted


class Game(ABC):
    """A game's parameters. The defaults suit a fixed number of seats and a round robin."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int | str] = 1
    """Change it with the rules or the scoring. A results file keeps to the one that began it."""
    bot_folder: ClassVar[Path | None] = None
    """Its bundled bots: each a Python file, or a folder with a bot.toml."""
    starter_folder: ClassVar[Path | None] = None
    """For `new`: a folder for each language, whose files take the generic starter's place."""
    sides: ClassVar[tuple[int, ...]] = (0, 1)
    """For each seat, the side that it plays for."""
    rosters: ClassVar[tuple[Roster, ...]] = ("tables",)
    """A competition's divisions. At `tables`, every side has another team. A team has all the
    sides if it plays `alone`, every other one in `pairs`, and each in turn among the `house`.
    `together` gives every team a side, so to list it is to say that any number of sides will do.
    Where a team has several sides, the lineup makes them one."""
    house_bot: ClassVar[str] = "random"
    """The bundled bot of the roster `house`."""
    lower_is_better: ClassVar[bool] = False
    counted_outcomes: ClassVar[tuple[str, ...]] = ()
    """Outcomes that get a column of their own in the standings."""
    private_asks: ClassVar[tuple[str, ...]] = ()
    """Asks whose moves no other seat ever sees, so that an audit can rescore them alone."""
    failed_outcomes: ClassVar[tuple[str, ...]] = ()
    """Disasters. The standings ask whom they befall, and an audit need not play them again."""
    fresh_processes: ClassVar[bool] = False
    """Whether a competition must start new processes for every game."""
    batch_size: ClassVar[int] = 100
    """How many games one batch holds."""
    default_games: ClassVar[int] = 100
    """Games for each lineup of a competition."""
    play_settings: ClassVar[tuple[Setting, ...]] = ()
    competition_settings: ClassVar[tuple[Setting, ...]] = ()
    demo_settings: ClassVar[Mapping[str, Any]] = {"games": 8}
    """What keeps `demo` short, if the game has bundled bots."""
    remedies: ClassVar[Mapping[str, str]] = {}
    """Advice that `check` gives, by a regular expression for the text of an illegal move."""
    course: ClassVar[CourseInterface | None] = None
    _most_replays: ClassVar[int | None] = None
    """In a report, if they cost more to make than their moves suggest."""

    @abstractmethod
    def begin(self, lineup: Lineup, chance: Chance) -> State:
        """Deal one game."""

    def seat_name(self, seat: int) -> str:
        return f"seat {seat}"

    def score_range(self, lineup: Lineup) -> tuple[float, float] | None:
        """The least and the most that a seat can score. Intervals are kept within them."""
        return None

    def presentation(self) -> Presentation | None:
        """The game's own charts and viewer. Import them in here, so that workers never do."""
        return None

    def lineup(self, teams: Sequence[str], settings: Mapping[str, Any]) -> Lineup:
        """Seat these teams for `play`. The settings are the `play_settings`, checked."""
        needed = len(set(self.sides))
        if teams and len(teams) != needed and "together" in self.rosters:
            sides = tuple(range(len(teams))) * self.sides.count(0)
            return Lineup(tuple(teams), sides, dict(settings))
        if len(teams) != needed:
            raise InputError(
                f"{self.title} takes {counted(needed, 'bot')}, one for each side, but got "
                f"{len(teams)}.{' The bundled bot `random` can fill a side.' * (needed > 1)}"
            )
        return Lineup(tuple(teams), self.sides, dict(settings))

    def open_lineup(self, settings: Mapping[str, Any], *, mixed: bool) -> Lineup:
        """Seats for an environment, where anybody may sit anywhere: if `mixed`, bots as well."""
        return self.lineup([f"side {side}" for side in sorted(set(self.sides))], settings)

    def labels(self, lineup: Lineup) -> dict[str, Any]:
        """Extra keys for the rows of standings that this lineup's games go into."""
        return {}

    def divisions(self, entrants: Sequence[Entrant], settings: Mapping[str, Any]) -> list[Division]:
        """Plan a competition. The settings are the `competition_settings`, checked."""
        rosters, teams = Rosters(self, settings, self.house_bot), [each.team for each in entrants]
        return [rosters.division(roster, teams) for roster in self.rosters]

    def check_cases(self, entrant: Entrant) -> list[Case]:
        """What `check` plays, cheapest first: by default, one lineup of each division."""
        copies = [Entrant(f"{entrant.team}-{side}", entrant.only) for side in set(self.sides)]
        defaults = {setting.name: setting.default for setting in self.competition_settings}
        divisions = self.divisions(copies, defaults)
        return [Case(each.title, each.lineups[0]) for each in divisions if each.lineups]

    def compared_lineups(
        self, pair: Sequence[str], company: Sequence[str], settings: Mapping[str, Any]
    ) -> list[Lineup]:
        """What `compare` plays on each deal. Swapping the pair must give the same lineups.

        The two meet if the `company` leaves a side for each. Otherwise each plays without the
        other. The settings are the `play_settings`, checked.
        """
        sides = len(set(self.sides))
        if len(company) == sides - 2:
            tables = [[*pair, *company]]
        elif len(company) == sides - 1:
            tables = [[team, *company] for team in pair]
        else:
            raise InputError(
                f"{self.title} has {counted(sides, 'side')}, so give --with "
                + (f"{sides - 2} or {sides - 1} times" if sides > 2 else "less often")
                + ". With --tables, `compare` takes more."
            )
        return [self.lineup(seating, settings) for each in tables for seating in permutations(each)]
