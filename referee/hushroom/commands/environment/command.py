"""`environment`: which kind is wanted. Only that kind's library is loaded."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from hushroom.commands.environment.episodes import Request
from hushroom.commands.named_bots import NamedBot
from hushroom.errors import HushroomError, InputError


def environment(
    game: str,
    *,
    bots: NamedBot | Sequence[NamedBot | None] | None = None,
    parallel: bool = False,
    gymnasium: bool = False,
    render_mode: str | None = None,
    **settings: Any,
) -> Any:
    """A PettingZoo or Gymnasium environment. The other keywords are the game's settings.

    `bots` is one bot for all seats but the first, or a list with a bot or None for each seat.
    """
    if missing := [name for name in ("pettingzoo", "gymnasium") if not find_spec(name)]:
        raise HushroomError(
            f"Environments need {' and '.join(missing)}, from the extra `rl`. In Hushroom's "
            "checkout, and with the Python that you train with, run: python -m pip install '.[rl]'"
        )
    from hushroom.commands.environment import kinds

    if parallel and gymnasium:
        raise InputError("Give parallel=True for several learners, or gymnasium=True for one.")
    kind = kinds.OneSeat if gymnasium else kinds.AllAtOnce if parallel else kinds.InTurn
    return kind(Request(game, bots, settings, render_mode))
