"""What a student need not type: the game of a bot, and the settings of the course's competition."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hushroom.commands.named_bots import NamedBot, manifest_beside, split_values
from hushroom.commands.settings import Flags
from hushroom.errors import InputError
from hushroom.games import Division, Entrant, Game, Lineup
from hushroom.games.course import beginning_of
from hushroom.games.registry import find_game, game_names, installed_games
from hushroom.match.conditions import Conditions
from hushroom.submissions.bundled import bundled_names
from hushroom.text import match_spelling

if TYPE_CHECKING:
    from hushroom.commands.compete.competition import Competition

COMPETITION_HELP = "the course's competition file, for its game, limits and room sizes"
SIZES = "players"
_SOURCES = (".py", ".java", ".js", ".ts")


class Course:
    """`flags` may name a competition file, and override whatever it says."""

    def __init__(self, game: str | None, bots: Sequence[NamedBot], flags: Flags) -> None:
        self._flags = {name: value for name, value in flags.items() if value is not None}
        self._competition = _read(file) if (file := flags.get("competition")) else None
        if not self._competition:
            self.game = find_game(game) if game else _only_game_of(bots)
            return
        self.game = self._competition.game
        if game and find_game(game) is not self.game:
            raise InputError(f"{file} is a competition of {self.game.name}, not of {game}.")

    @property
    def limits(self) -> Flags:
        """The flags, over the file's conditions."""
        set_there = asdict(self._competition.conditions) if self._competition else {}
        usual = asdict(Conditions())
        return {k: v for k, v in set_there.items() if v != usual[k]} | self._flags

    def flags(self, teams: int, *, every_size: bool = False) -> Flags:
        """The limits, and the settings of the file's tables that have so many teams."""
        fitting = [lineup for _, lineup in self.lineups() if len(lineup.teams) == teams]
        options = (fitting or [lineup for _, lineup in self.lineups()] or [Lineup((), ())])[
            0
        ].options
        shared = self._competition.fixed.keys() if self._competition else ()
        known = {each.name for each in self.game.play_settings}
        settings = {name: value for name, value in options.items() if name in known & {*shared}}
        if SIZES in known and fitting:
            sizes = sorted({len(lineup.sides) for lineup in fitting})
            settings[SIZES] = sizes if every_size else sizes[0]
        return settings | {**self.limits}

    def lineups(self, entrant: Entrant | None = None) -> list[tuple[Division, Lineup]]:
        """One of each division whose size does not depend on the class.

        Of a sweep, it takes every setting's first value, and then every setting's last.
        """
        if not self._competition:
            return []
        from hushroom.commands.compete.planner import Planner

        only, count = entrant.only if entrant else {}, max(2, len(set(self.game.sides)))
        copies = [Entrant(f"bot-{number}", only) for number in range(count)]
        sweep = self._competition.sweep
        ends = ({name: [values[end]] for name, values in sweep.items()} for end in (0, -1))
        planners = (Planner(replace(self._competition, sweep=each)) for each in ends)
        planned = {d.name: d for p in planners for d in p.divisions(copies, (), outline=True)}
        divisions = planned.values()
        return [
            (each, each.lineups[0]) for each in divisions if each.lineups and not each.whole_field
        ]


def game_and_bots(
    words: Sequence[str], flags: Flags, command: str = "play"
) -> tuple[str | None, Sequence[str]]:
    """The first word is the game, unless it is none and can be a bot."""
    first, names = words[0], game_names()
    is_bot = flags.get("competition") or Path(split_values(first)[0]).exists()
    if is_bot and match_spelling(first, names) not in names:
        return None, words
    if not words[1:]:
        example = f"hushroom {command} {find_game(first).name} random"
        raise InputError(f"Name the bots too, as in: {example}")
    return first, words[1:]


def _read(file: str | Path) -> "Competition":
    from hushroom.commands.compete.competition import read_competition

    if not Path(file).is_file():
        raise InputError(
            f"There is no competition file {file}. Ask your course for its .toml file."
        )
    return read_competition(Path(file), {}, needs_teams=False)


def _only_game_of(bots: Sequence[NamedBot]) -> Game:
    games = [game for game in installed_games() if all(_may_play(bot, game) for bot in bots)]
    if len(games) != 1:
        raise InputError(
            f"Which game? Add --game, with one of: {', '.join(game_names())}. "
            'Or say so once, in bot.toml: games = ["..."]'
        )
    return games[0]


def _may_play(bot: NamedBot, game: Game) -> bool:
    source = split_values(bot)[0]
    if isinstance(source, type):
        return getattr(source, "game", None) == game.name
    if any(source in bundled_names(each) for each in game_names()):
        return source in bundled_names(game.name)
    with suppress(InputError):  # it is told what is wrong once the game is known
        if (manifest := manifest_beside(source)) and manifest.games:
            return game.name in (match_spelling(name, [game.name]) for name in manifest.games)
    signs = {each.name for each in installed_games() if _is_written_for(Path(source), each)}
    return not signs or game.name in signs


def _is_written_for(path: Path, game: Game) -> bool:
    """The SDKs name a game's base class after its title."""
    with suppress(InputError, OSError):
        if game.course and game.course.package(path):
            return True
    files = [*path.iterdir()] if path.is_dir() else [path]
    own = (file for file in files if file.suffix in _SOURCES and not file.match("hushroom.*"))
    return any(f"{game.title.replace(' ', '')}Bot".encode() in beginning_of(file) for file in own)
