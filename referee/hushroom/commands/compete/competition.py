"""A competition's settings, from its file and from flags."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from hushroom.commands.compete.sweep import Sweep, read_sweep, refuse_too_many
from hushroom.commands.settings import Flags, RunOptions, Settings, read_flags
from hushroom.errors import InputError
from hushroom.games import Game, Setting
from hushroom.games.registry import find_game, game_names
from hushroom.games.rosters import Roster
from hushroom.games.settings import flag, setting, settings_of
from hushroom.match.conditions import Conditions
from hushroom.running.schedule import ScheduleOptions
from hushroom.submissions.files import is_archive
from hushroom.userfiles import (
    check_settings,
    is_file_setting,
    parse_toml,
    seconds_in,
    setting_name,
)

_FILE_ONLY = (
    Setting("submissions", str, None, "the folder or archive of submissions"),
    Setting("teams", dict[str, str], {}, "names for teams, each with its file or folder"),
)
_PATHS = ("out", "csv", "submissions")


@dataclass(frozen=True)
class CompeteOptions(ScheduleOptions, RunOptions):
    game: str | None = setting(None, "the game to play")
    out: str | None = setting(None, "the results file")
    csv: str | None = setting(None, "also write the standings to this CSV file")
    scheduler: str | None = setting(None, "play on the Dask cluster at this address")
    yardsticks: list[str] = setting([], "bundled bots that play too, unranked")
    skip: list[str] = setting([], "teams to leave out")
    weights: dict[str, float] | None = setting(
        None, "how much divisions count overall, as DIVISION=2,OTHER=0.5 (default: 1 each)", 0
    )
    all_divisions: list[str] = setting([], "teams that play every version, whatever they ask for")
    for_: str | int | None = setting(None, "play whole rounds of deals for this long, such as 30m")


@dataclass(frozen=True)
class Competition(Settings[CompeteOptions]):
    """Its paths are relative to the current folder."""

    game: Game
    submissions: Path | None
    teams: Mapping[str, str | Path]
    """Those that the competition file names."""
    sweep: Sweep = field(default_factory=dict)

    @property
    def rosters(self) -> list[Roster]:
        """There are none if the game plans its own divisions."""
        chosen = self.options.rosters or self.game.rosters
        return [] if _plans_its_own(self.game) else [*dict.fromkeys(chosen)]

    @property
    def house_bot(self) -> str:
        return self.options.house_bot or self.game.house_bot

    @property
    def out(self) -> Path | None:
        return Path(self.options.out) if self.options.out else None

    @property
    def csv(self) -> Path | None:
        return Path(self.options.csv) if self.options.csv else None

    @property
    def seconds(self) -> float | None:
        """How long to play for, if that is what was asked."""
        return None if self.options.for_ is None else seconds_in(str(self.options.for_), "--for")

    @property
    def fixed(self) -> dict[str, Any]:
        """The settings that shape the games, so that a resumed run may not change them."""
        own: dict[str, Any] = {"quarantine_after": self.options.quarantine_after}
        if self.rosters not in ([], ["tables"]):
            own["rosters"] = self.rosters
        if "house" in self.rosters:
            own["house_bot"] = self.house_bot
        if self.sweep:
            own["sweep"] = [*self.sweep]
        return own | asdict(self.conditions) | {**self.of_game} | self.sweep


def read_competition(source: Path, flags: Flags, *, needs_teams: bool = True) -> Competition:
    """`source` is the submissions' folder or archive, or a competition file. Flags override."""
    if not source.exists():
        raise InputError(f"There is no {source}. Give a folder, a zip or a .toml file.")
    is_class = source.is_dir() or is_archive(source)
    written = {"submissions": str(source)} if is_class else _read_file(source)
    name = flags.get("game") or {setting_name(k): v for k, v in written.items()}.get("game")
    if not isinstance(name, str):
        remedy = "Add --game" if is_class else f'In {source}, set game = "..."'
        raise InputError(f"Which game? {remedy}, with one of: {', '.join(game_names())}.")
    game = find_game(name)
    keys = *settings_of(CompeteOptions), *settings_of(Conditions), *game.competition_settings
    values = check_settings(written, keys + _FILE_ONLY, lambda key: f"`{key}` in {source}")
    base = Path() if is_class else source.parent
    for key in _PATHS:
        values[key] = values[key] and str(_beside(base, values[key]))
    if not is_class:
        values["out"] = values["out"] or str(source.with_suffix(".hushroom"))
    folder, named = values["submissions"], values["teams"]
    if needs_teams and not folder and not named:
        raise InputError(f'{source} names no teams. Add a line such as: submissions = "bots"')
    teams = {team: _named_bot(base, folder, bot) for team, bot in named.items()}
    for name in (each.name for each in game.competition_settings if is_file_setting(each)):
        if isinstance(values[name], str):
            values[name] = str(_beside(base, values[name]))
    sweep = _sweep(game, flags, values, source, base)
    firsts = {name: each[0] for name, each in sweep.items() if flags.get(name)}
    values |= {name: each[0] for name, each in sweep.items() if _is_folder(values.get(name))}
    settings = read_flags({**flags, **firsts}, CompeteOptions, game.competition_settings, values)
    submissions = Path(folder) if folder else None
    return Competition(
        **vars(settings), game=game, submissions=submissions, teams=teams, sweep=sweep
    )


def _plans_its_own(game: Game) -> bool:
    return type(game).divisions is not Game.divisions


def _sweep(game: Game, flags: Flags, written: Flags, source: Path, base: Path) -> Sweep:
    """A flag takes its setting out of the file's sweep. A folder, given for a file, is swept."""
    settings = [*(() if _plans_its_own(game) else game.play_settings), *game.competition_settings]
    given, sweep = {k: v for k, v in flags.items() if v is not None}, Sweep()
    if all(each.name != "sweep" for each in game.competition_settings):
        if "sweep" in given:
            sweep = read_sweep(given["sweep"], settings, "--sweep")
            for name in sweep.keys() & given:
                raise InputError(f"Both {flag(name)} and --sweep set {name}. Keep only one.")
        else:
            place, locate = f"`sweep` in {source}", partial(_beside, base)
            sweep = read_sweep(written["sweep"], settings, place, locate)
            sweep = {name: values for name, values in sweep.items() if name not in given}
    for each in filter(is_file_setting, game.competition_settings):
        if each.name not in sweep and _is_folder(path := given.get(each.name, written[each.name])):
            sweep |= read_sweep({each.name: [path]}, settings, "this competition")
    refuse_too_many(sweep)
    return dict(sorted(sweep.items()))  # so that the order of the flags changes no name


def _is_folder(value: Any) -> bool:
    return bool(value) and isinstance(value, str | Path) and Path(value).expanduser().is_dir()


def _read_file(path: Path) -> dict[str, Any]:
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"SQLite format")) or path.suffix == ".py":
        raise InputError(
            f"{path} is not a competition file. Give the folder of submissions, or an archive of "
            "them whose name ends in .zip or .tar.gz."
        )
    return parse_toml(data, str(path))


def _beside(base: Path, written: str) -> Path:
    path = base / Path(written).expanduser()
    with_slashes = base / written.replace("\\", "/")
    return with_slashes if not path.exists() and with_slashes.exists() else path


def _named_bot(base: Path, submissions: str | None, written: str) -> str | Path:
    """A path from the competition file or the submissions, or else a bundled bot's name."""
    places = [_beside(base, written), _beside(Path(submissions or base), written)]
    return next((path for path in places if written and path.exists()), written)
