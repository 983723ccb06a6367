"""A competition's settings, from its file and from flags."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hushroom.errors import InputError
from hushroom.games import Game, Setting
from hushroom.games.registry import find_game, game_names
from hushroom.isolation.capacity import default_workers
from hushroom.isolation.workspace import SandboxMode
from hushroom.match.conditions import CONDITION_SETTINGS, Conditions
from hushroom.userfiles import check_settings, parse_toml, setting_name

SEED = Setting("seed", str | int, None, "all chance comes from it (default: 128 secret bits)")
SANDBOX = Setting("sandbox", SandboxMode, "auto", "auto, required or off")
WORKERS = Setting("workers", int, None, "tables played at once (default: one a core)", 1, 1024)
RUN_SETTINGS = (SEED, SANDBOX, WORKERS)
MOST_GAMES = 10_000_000

COMPETITION_SETTINGS = (
    Setting("game", str, None, "the game to play"),
    Setting("out", str, None, "the results file"),
    Setting("csv", str, None, "also write the standings to this CSV file"),
    Setting("games", int, None, "games for each lineup and seating", 1, MOST_GAMES),
    *RUN_SETTINGS,
    Setting("scheduler", str, None, "play on the Dask cluster at this address"),
    Setting("yardsticks", list[str], [], "bundled bots that play too, unranked"),
    Setting("quarantine_after", int, 20, "timeouts, crashes and limit faults (0: never)", 0),
    Setting("skip", list[str], [], "teams to leave out"),
)
_FILE_ONLY = (
    Setting("submissions", str, None, "the folder of submissions"),
    Setting("teams", dict[str, str], {}, "names for teams, each with its file or folder"),
)
_PATHS = ("out", "csv", "submissions")


@dataclass(frozen=True)
class Competition:
    game: Game
    values: Mapping[str, Any]
    """Every setting by name. Paths are relative to the current folder."""
    teams: Mapping[str, str | Path]
    """Those that the competition file names."""

    @property
    def conditions(self) -> Conditions:
        return conditions_from(self.values)

    @property
    def game_settings(self) -> dict[str, Any]:
        return {each.name: self.values[each.name] for each in self.game.competition_settings}

    @property
    def fixed(self) -> dict[str, Any]:
        """The settings that shape the games, so that a resumed run may not change them."""
        names = ["games", "quarantine_after", *(each.name for each in CONDITION_SETTINGS)]
        return {name: self.values[name] for name in names} | self.game_settings

    def path(self, name: str) -> Path | None:
        return Path(self.values[name]) if self.values[name] else None


def conditions_from(values: Mapping[str, Any]) -> Conditions:
    return Conditions(**{each.name: values[each.name] for each in CONDITION_SETTINGS})


def given_seed(values: Mapping[str, Any]) -> str | None:
    return None if values["seed"] in (None, "") else str(values["seed"])


def worker_count(values: Mapping[str, Any]) -> int:
    return int(values["workers"] or default_workers())


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def read_competition(source: Path, flags: Mapping[str, Any]) -> Competition:
    """`source` is a folder of submissions or a competition file. A flag overrides the file."""
    if not source.exists():
        raise InputError(f"There is no {source}. Give a folder of submissions, or a .toml file.")
    written = {"submissions": str(source)} if source.is_dir() else _read_file(source)
    keys = {setting_name(key): value for key, value in written.items()}
    name = flags.get("game", keys.get("game"))
    if not isinstance(name, str):
        remedy = "Add --game" if source.is_dir() else f'In {source}, set game = "..."'
        raise InputError(f"Which game? {remedy}, with one of: {', '.join(game_names())}.")
    game = find_game(name)
    settings = (*COMPETITION_SETTINGS, *CONDITION_SETTINGS, *game.competition_settings)
    values = check_settings(written, settings + _FILE_ONLY, lambda key: f"`{key}` in {source}")
    base = Path() if source.is_dir() else source.parent
    for key in _PATHS:
        values[key] = values[key] and str(_beside(base, values[key]))
    flagged = check_settings(flags, settings, flag)
    values |= {key: flagged[key] for key in flags}
    values["games"] = values["games"] or game.default_games
    if not source.is_dir():
        values["out"] = values["out"] or str(source.with_suffix(".hushroom"))
    if not values["submissions"] and not values["teams"]:
        raise InputError(f'{source} names no teams. Add a line such as: submissions = "bots"')
    teams = {
        team: _named_bot(base, values["submissions"], bot) for team, bot in values["teams"].items()
    }
    return Competition(game, values, teams)


def _read_file(path: Path) -> dict[str, Any]:
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"SQLite format")) or path.suffix == ".py":
        remedy = "Unzip it, and give" if data.startswith(b"PK") else "Give"
        raise InputError(f"{path} is not a competition file. {remedy} the folder of submissions.")
    return parse_toml(data, str(path))


def _beside(base: Path, written: str) -> Path:
    path = base / Path(written).expanduser()
    with_slashes = base / written.replace("\\", "/")
    return with_slashes if not path.exists() and with_slashes.exists() else path


def _named_bot(base: Path, submissions: str | None, written: str) -> str | Path:
    """A path from the competition file or the submissions, or else a bundled bot's name."""
    places = [_beside(base, written), _beside(Path(submissions or base), written)]
    return next((path for path in places if written and path.exists()), written)
