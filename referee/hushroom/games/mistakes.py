"""A mistake of a game's author stops the run, and is never booked to a team."""

import reprlib
import traceback
from types import FrameType

from hushroom.errors import HushroomError, traceback_from
from hushroom.games.game import Game
from hushroom.games.presentation import Presentation
from hushroom.games.state import State


class GameMistake(HushroomError):
    """Its one argument says what the game did, and what its author should do."""

    def __str__(self) -> str:
        return (
            "The game has a mistake, which is no team's fault. Its author can find more with "
            f"`hushroom check-game`.\n{self.args[0]}"
        )


def mistake_behind(error: Exception) -> GameMistake | None:
    """If a game's own code raised this, the call that led to it and the traceback from there."""
    if (trace := traceback_from(_is_a_games, error)) is None:
        return None
    code, values = trace.tb_frame.f_code, trace.tb_frame.f_locals
    names = [name for name in code.co_varnames[1 : code.co_argcount] if name in values]
    plain = (int, float, str, bytes, list, dict)
    given = [f"{n}={reprlib.repr(values[n])}" for n in names if isinstance(values[n], plain)]
    lines = "".join(traceback.format_exception(error.with_traceback(trace))[-40:]).rstrip()
    return GameMistake(f"`{code.co_qualname}({', '.join(given)})` raised an error.\n{lines}")


def _is_a_games(frame: FrameType) -> bool:
    return isinstance(frame.f_locals.get("self"), Game | State | Presentation)
