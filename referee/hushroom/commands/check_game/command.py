"""The function behind `hushroom check-game`."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hushroom.commands.check_game import declarations, determinism, positions
from hushroom.commands.check_game.leaks import vet_leaks
from hushroom.commands.check_game.playouts import Playout, must_end, playouts
from hushroom.commands.result import Blocks, Result
from hushroom.commands.settings import Flags
from hushroom.commands.terminal import Line
from hushroom.errors import HushroomError
from hushroom.games import Game, State
from hushroom.games.mistakes import GameMistake, mistake_behind
from hushroom.games.registry import find_game
from hushroom.games.settings import flag, setting, settings_of
from hushroom.text import counted
from hushroom.userfiles import check_settings

_OF_EACH_GAME: dict[str, Callable[[Game, Playout], None]] = {
    "messages": positions.vet_messages,
    "substitutes": positions.vet_substitutes,
    "junk": positions.vet_junk,
    "scores": positions.vet_scores,
    "replays": positions.vet_replay,
    "chance": determinism.vet_chance,
}
_NO_TWIN = "Leaks were not tested, since the game has no `twin`. It needs none if it hides nothing."
_ONE_MOVE = "`random` always made the same move. Have `substitute` draw one, or bundle a `random`."


@dataclass(frozen=True)
class CheckGameOptions:
    games: int = setting(30, "random games in each lineup, or fewer if they are long", 2, 10_000)
    seed: str | int = setting("check", "give another to try other deals")


@dataclass(repr=False)
class GameReport(Result):
    game: str
    games: int = 0
    tests: dict[str, str | None] = field(default_factory=dict)
    """Those that were run, each with the first mistake that it found."""
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not any(self.tests.values())

    def to_dict(self) -> dict[str, Any]:
        mistakes = [{"test": test, "message": text} for test, text in self.tests.items() if text]
        facts = {"game": self.game, "passed": self.passed, "games": self.games}
        return facts | {"mistakes": mistakes, "notes": self.notes}

    def _blocks(self) -> Blocks:
        for test, mistake in self.tests.items():
            yield Line(f"{'FAIL' if mistake else 'ok':<5} {test}", "bold red" if mistake else "")
            yield from (Line(f"      {line}") for line in (mistake or "").splitlines())
        yield from (Line(note, "yellow") for note in self.notes)
        if self.passed:
            yield Line(f"{self.game} passed, in {counted(self.games, 'random game')}.", "green")
        else:
            yield Line("Mend the first mistake, and run this again. It may hide or cause others.")

    @contextmanager
    def _test(self, name: str) -> Iterator[None]:
        self.tests[name] = None
        try:
            yield
        except GameMistake as mistake:
            self.tests[name] = mistake.args[0]
        except HushroomError as error:
            self.tests[name] = str(error)
        except Exception as error:
            lines = "".join(traceback.format_exception(error, limit=-3)).rstrip()
            unusable = GameMistake(f"The referee could not use what the game gave it.\n{lines}")
            self.tests[name] = (mistake_behind(error) or unusable).args[0]


def check_game(game: str, **flags: Any) -> GameReport:
    """Raises HushroomError, which names the mistakes, unless the game passes."""
    __tracebackhide__ = True  # pytest then shows the mistakes, and not this function
    if not (report := examine(game, flags)).passed:
        raise HushroomError(f"{report.game} has mistakes.\n{report!r}")
    return report


def examine(name: str, flags: Flags) -> GameReport:
    options = CheckGameOptions(**check_settings(flags, settings_of(CheckGameOptions), flag))
    game, played = find_game(name), list[Playout]()
    report = GameReport(game.name)
    with report._test("declarations"):
        declarations.vet_settings(game)
        declarations.vet_files(game)
    with report._test("playouts"):
        for lineup in declarations.lineups_of(game):
            must_end(game, lineup, str(options.seed))
            played += playouts(game, lineup, str(options.seed), options.games)
    if not report.tests["playouts"]:
        report.games = len(played)
        _examine_games(game, played, report)
    return report


def _examine_games(game: Game, played: Sequence[Playout], report: GameReport) -> None:
    with report._test("determinism"):
        for playout in played:
            determinism.vet_repeats(game, playout)
    if report.tests["determinism"]:
        return  # every other test replays the games
    for name, test in _OF_EACH_GAME.items():
        with report._test(name):
            for playout in played:
                test(game, playout)
    if type(played[0].begin(game)).twin is State.twin:
        report.notes.append(_NO_TWIN)
    else:
        with report._test("leaks"):
            vet_leaks(game, played)
    if report.passed:
        with report._test("other processes"):
            determinism.vet_other_processes(game, played)
    if len({repr(move) for each in played for step in each.steps for move in step.values()}) == 1:
        report.notes.append(_ONE_MOVE)
