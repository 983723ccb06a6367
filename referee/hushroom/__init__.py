"""Hushroom's referee. The names below and `hushroom.games` are its public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hushroom.errors import HushroomError, InputError, PlayerError

if TYPE_CHECKING:
    from hushroom.commands.check_game.command import check_game
    from hushroom.commands.compare.comparison import compare
    from hushroom.commands.compete.command import compete
    from hushroom.commands.environment.command import environment
    from hushroom.commands.isolate.command import isolate
    from hushroom.commands.isolate.game import simulator
    from hushroom.commands.isolate.values import carry
    from hushroom.commands.play import play
    from hushroom.commands.standings import open_results
    from hushroom.commands.tune.command import tune

__all__ = [
    "HushroomError",
    "InputError",
    "PlayerError",
    "carry",
    "check_game",
    "compare",
    "compete",
    "environment",
    "isolate",
    "open_results",
    "play",
    "simulator",
    "tune",
]

# Loaded on first use, since every worker imports this package and needs none of them.
_HOMES = {
    "carry": "isolate.values",
    "check_game": "check_game.command",
    "compare": "compare.comparison",
    "compete": "compete.command",
    "environment": "environment.command",
    "isolate": "isolate.command",
    "open_results": "standings",
    "play": "play",
    "simulator": "isolate.game",
    "tune": "tune.command",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hushroom' has no attribute {name!r}")
    return getattr(import_module(f"hushroom.commands.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
