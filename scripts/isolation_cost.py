"""What `hushroom.isolate` costs, in the processor time of every process that takes part.

python -m scripts.isolation_cost                         # one call, beside one decision
python -m scripts.isolation_cost SIM/players ARGUMENT... # SIM/main.py, beside itself unisolated
"""

import argparse
import os
import runpy
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from importlib import import_module
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from unittest import mock

import psutil

_ROUNDS, _CALLS = 5, 2400
_TURN = """from dataclasses import dataclass
@dataclass
class Turn:
    number: int
    card: str
    score: float
"""
_PLAYER = """class Player:
    def play(self, turn):
        return turn.card
"""


def processor_seconds() -> float:
    """Of this process and its descendants, and of those that they have waited for."""
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(OSError, psutil.Error):
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                total += int((thread / "schedstat").read_text().split()[0]) / 1e9
            total += sum(process.cpu_times()[2:4])
    return total


def microseconds_each(work: Callable[[], int]) -> float:
    before, done = processor_seconds(), work()
    return (processor_seconds() - before) / done * 1e6


def one_call(folder: Path) -> None:
    import hushroom
    from hushroom.games.registry import find_game
    from hushroom.isolation.placement import Placement
    from hushroom.isolation.workspace import open_workspace
    from hushroom.match.conditions import Conditions
    from hushroom.match.match import Match, Setup, play
    from hushroom.seats.table import Seating
    from hushroom.seats.wired_table import WiredTable
    from hushroom.submissions.build import build
    from hushroom.submissions.snapshot import snapshot_of

    (folder / "players").mkdir()
    (folder / "players/team1.py").write_text(_PLAYER)
    (folder / "turns.py").write_text(_TURN)
    sys.path.insert(0, str(folder))
    turn, game, deals = import_module("turns").Turn, find_game("guess-my-hand"), count(1)
    stand_in = hushroom.isolate(f"{folder}/players/team1.py:Player", sandbox="required")
    players = [stand_in() for _ in range(4)]
    settings = {setting.name: setting.default for setting in game.play_settings}
    setup = Setup(game.name, game.lineup(["a", "b"], settings), "bench", Conditions())

    def calls() -> int:
        for number in range(_CALLS):
            assert players[number % 4].play(turn(number, "QH", 0.5)) == "QH"
        return _CALLS

    def decisions() -> int:
        made = 0
        while made < _CALLS:
            match = Match(setup, next(deals))
            assert not any(step.faults for step in play(match, table.fill(range(4), match.deal)))
            made += match.record().decisions
        return made

    with open_workspace("required") as workspace:
        bot = build(snapshot_of("random", game, workspace), workspace)
        seating = Seating(setup.conditions, [bot] * 4)
        with WiredTable(workspace, Placement(0, 1), lambda *_: None, seating) as table:
            table.fill(range(4), 0)
            pairs = [
                (microseconds_each(calls), microseconds_each(decisions)) for _ in range(_ROUNDS)
            ]
    ratios = [call / decision for call, decision in pairs]
    call, decision = map(median, zip(*pairs, strict=True))
    print(f"A call: {call:.0f} µs. A decision of Guess My Hand: {decision:.0f} µs.")
    print(f"Ratio: {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def whole_run(teams: Path, arguments: list[str], changes: list[str], isolated: bool) -> float:
    os.chdir(teams.parent)
    sys.path.insert(0, str(teams.parent))
    sys.argv, before = ["main.py", *arguments], processor_seconds()
    if isolated:
        import hushroom

        # The time of a seat that has ended could not be read.
        mock.patch("hushroom.commands.isolate.line.Line.release").start()
        hushroom.isolate(teams, changes=changes, move_time=600, sandbox="required", quiet=True)
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        runpy.run_path("main.py", run_name="__main__")
    return processor_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--changes", action="append", default=[], help="as for hushroom.isolate")
    parser.add_argument("teams", nargs="?", type=Path, help="a simulator's folder of teams")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for its main.py")
    given = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    if given.teams is None:
        with tempfile.TemporaryDirectory() as folder:
            return one_call(Path(folder).resolve())
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        run = given.teams.resolve(), given.arguments, given.changes
        plain, isolated = (pool.submit(whole_run, *run, each).result() for each in (False, True))
    print(
        f"In one process: {plain:.2f} s. Isolated: {isolated:.2f} s. Ratio: {isolated / plain:.2f}"
    )


if __name__ == "__main__":
    main()
