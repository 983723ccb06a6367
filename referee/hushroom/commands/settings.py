"""What a command is told, by flags or by keywords, checked and typed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from hushroom.errors import InputError
from hushroom.games import Chance, File, Game, Lineup, Setting
from hushroom.games.chance import new_seed
from hushroom.games.registry import installed_games
from hushroom.games.settings import flag, setting, settings_of
from hushroom.isolation.capacity import default_workers
from hushroom.isolation.workspace import SandboxMode
from hushroom.match.conditions import Conditions
from hushroom.text import sentence
from hushroom.userfiles import check_settings, with_files

Options = TypeVar("Options", covariant=True)
Flags = Mapping[str, Any]
"""The settings that the user gave, by name and not yet checked."""
_LEFT_TO_THE_GAME = ("tables", "rosters", "house_bot", "sweep")
"""A game may have had a setting of such a name before Hushroom did."""


@dataclass(frozen=True)
class MachineOptions:
    sandbox: SandboxMode = setting("auto", "auto, required or off")
    workers: int | None = setting(None, "tables played at once (default: one a free core)", 1, 1024)

    @property
    def worker_count(self) -> int:
        return self.workers or default_workers()


@dataclass(frozen=True)
class RunOptions(MachineOptions):
    seed: str | int | None = setting(None, "all chance comes from it (default: 128 secret bits)")

    @property
    def given_seed(self) -> str | None:
        return None if self.seed in (None, "") else str(self.seed)

    def seed_or_new(self) -> str:
        return self.given_seed or new_seed()


@dataclass(frozen=True)
class Settings(Generic[Options]):
    options: Options
    """The command's own."""
    conditions: Conditions
    of_game: Mapping[str, Any]


def read_flags(
    flags: Flags,
    options: Callable[..., Options],
    of_game: Sequence[Setting] = (),
    underneath: Flags | None = None,
) -> Settings[Options]:
    """`underneath` holds checked values, which the flags override."""
    groups = settings_of(options), settings_of(Conditions), of_game
    known = [each for group in groups for each in group]
    given = {k: str(v) if isinstance(v, PurePath) else v for k, v in flags.items() if v is not None}
    for name in given.keys() - {each.name for each in known}:
        for game in installed_games():
            if any(each.name == name for each in (*game.play_settings, *game.competition_settings)):
                raise InputError(f"{flag(name)} is for another game or command. Leave it out.")
    checked = check_settings(given, known, flag)
    values = checked | {k: v for k, v in (underneath or {}).items() if k not in given}
    own, conditions, games = ({each.name: values[each.name] for each in group} for group in groups)
    own |= {name: None for name in _LEFT_TO_THE_GAME if name in own and name in games}
    return Settings(options(**own), Conditions(**conditions), with_files(games, of_game, flag))


def try_files(game: Game, lineups: Iterable[Lineup]) -> None:
    """A file that the game cannot read is refused, by name, before anything is stored."""
    for lineup in lineups:
        if files := [each.name for each in lineup.options.values() if isinstance(each, File)]:
            try:
                game.begin(lineup, Chance("trial"))
            except (InputError, ValueError, LookupError) as error:
                raise InputError(
                    f"{game.title} cannot be played with {' and '.join(files)}: "
                    f"{sentence(str(error))} Mend that, or leave it out."
                ) from None
