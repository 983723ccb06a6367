"""`hushroom.simulator`: a function that runs a simulator, as a game for every command."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from hushroom.commands.isolate.entries import TeamEntries
from hushroom.commands.isolate.layout import Layout, as_texts, layout_around, split_target
from hushroom.commands.isolate.state import ERROR, FORFEIT, Simulation
from hushroom.errors import InputError
from hushroom.games import Chance, File, Game, Lineup, Setting, State
from hushroom.games.registry import add_game_file
from hushroom.games.rosters import Roster

Play = Callable[[list[Any], dict[str, Any], int], Any]
_ROSTERS = ("tables", "alone", "pairs", "together")


class Simulator(Game):
    function: ClassVar[Play]
    layout: ClassVar[Layout]
    class_pattern: ClassVar[str]
    changes: ClassVar[Sequence[str]]
    forfeit: ClassVar[float]
    counted_outcomes = failed_outcomes = (FORFEIT, ERROR)
    fresh_processes = True  # its players were written to be imported once for each game
    batch_size = default_games = 10
    _most_replays = 5  # each runs the engine again

    def begin(self, lineup: Lineup, chance: Chance) -> State:
        seed = chance.below(2**31 - 1) + 1  # many engines take 0 for "no seed"
        return Simulation(self.name, lineup, seed, self.forfeit)


def simulator(
    players: str,
    *,
    seats: int | Sequence[int] = 1,
    settings: Mapping[str, Any] | None = None,
    changes: str | Sequence[str] = (),
    shared: str | Sequence[str] = (),
    rosters: Roster | Sequence[Roster] = "tables",
    lower_is_better: bool = False,
    forfeit: float | None = None,
    version: int | str = 1,
) -> Callable[[Play], type[Game]]:
    """Makes a game, named for its file, of `function(players, settings, seed) -> scores`.

    `players` is a pattern for the teams' classes, from that file's folder, such as
    `"players/player*/player.py:Player*"`. See docs/simulators.md.
    """
    if not isinstance(players, str) or "*" not in split_target(players)[0]:
        raise InputError(
            "`simulator` needs a pattern with a * for the team, as in "
            '@hushroom.simulator("players/player*/player.py:Player*").'
        )
    sides = tuple(range(seats)) if isinstance(seats, int) else tuple(seats)
    if not sides or set(sides) != set(range(len(set(sides)))):
        raise InputError("`seats` is their number, or each one's side, as in [0, 1, 0, 1].")
    if not set(as_texts(rosters)) <= set(_ROSTERS):
        raise InputError(f"A simulator's `rosters` are among: {', '.join(_ROSTERS)}.")
    if lower_is_better and forfeit is None:
        raise InputError("With `lower_is_better`, give `forfeit`: the score of a team that fails.")

    def decorate(function: Play) -> type[Game]:
        file = Path(inspect.getfile(function)).resolve()
        if not file.is_file():
            raise InputError("A simulator's function must be in a file, which workers can load.")
        pattern, class_pattern = split_target(players)
        layout = layout_around(file.parent / pattern, as_texts(shared), file.parent)
        if layout.teams == layout.root or not layout.teams.is_dir():
            raise InputError(f"{players} must start with the teams' folder, beside {file.name}.")
        _refuse_imported_teams(layout)
        own = tuple(_setting(*each, file.parent) for each in (settings or {}).items())
        add_game_file(file)
        facts = {
            "__module__": function.__module__,
            "name": file.stem,
            "title": file.stem.replace("_", " ").capitalize(),
            "function": staticmethod(function),
            "layout": layout,
            "class_pattern": class_pattern,
            "course": TeamEntries(layout, file.parent / pattern, class_pattern),
            "play_settings": own,
            "competition_settings": own,
            "sides": sides,
            "changes": as_texts(changes),
            "rosters": tuple(as_texts(rosters)),
            "lower_is_better": lower_is_better,
            "forfeit": forfeit or 0,
            "version": version,
        }
        return type(function.__name__, (Simulator,), facts)

    return decorate


def _setting(name: str, default: Any, folder: Path) -> Setting:
    about = f"the simulator's `{name}`"
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise InputError(f"The setting {name!r} needs a name in small letters, such as `max_days`.")
    if isinstance(default, PathLike):
        return Setting(name, File, File.read(folder / default), about)
    if type(default) not in (bool, int, float, str):
        raise InputError(f"The default of `{name}` must be a number, a text, a bool or a Path.")
    return Setting(name, type(default), default, about)


def _refuse_imported_teams(layout: Layout) -> None:
    for name, module in [*sys.modules.items()]:
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and file.startswith(str(layout.teams)) and layout.is_team(Path(file)):
            raise InputError(
                f"{name} is a team's code, and has been imported outside its sandbox. "
                "Import the engine inside the function."
            )
