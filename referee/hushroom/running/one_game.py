"""One game between classes, with nothing stored. It is for tuning and testing our own bots."""

from collections.abc import Callable, Sequence
from typing import Any

from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match, Setup, play
from hushroom.match.record import GameRecord
from hushroom.seats.in_process import InProcessTable, load
from hushroom.seats.table import Seating
from hushroom.submissions.bundled import bundled_script

Tamper = Callable[[int, int], bool]
"""Given a turn and a seat, whether to replace that move as the referee would after a fault."""


def one_game(
    name: str,
    bots: Sequence[type | str],
    seed: str,
    deal: int,
    tamper: Tamper | None = None,
    **settings: Any,
) -> GameRecord:
    """Each bot is a class, or a bundled bot's name."""
    game = find_game(name)
    defaults = {setting.name: setting.default for setting in game.play_settings}
    lineup = game.lineup([*map(str, range(len(bots)))], defaults | settings)
    match = Match(Setup(name, lineup, seed, Conditions()), deal)
    loaded = [load(bundled_script(name, b) if isinstance(b, str) else b, name) for b in bots]
    players = [loaded[side] for side in lineup.sides]
    with InProcessTable(Seating(Conditions(), players)) as table:
        for step in play(match, table.fill(match.players(), deal)):
            for seat in step.moves if tamper else ():
                if tamper and tamper(match.state.turn, seat):
                    step.moves[seat] = match.state.substitute(seat)[0]
    return match.record()
