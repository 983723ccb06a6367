"""What a game implements. See "Adding a game" in docs/architecture.md."""

from hushroom.errors import InputError
from hushroom.games.chance import Chance
from hushroom.games.files import File
from hushroom.games.game import Game
from hushroom.games.lineups import Case, Division, Entrant, Lineup
from hushroom.games.settings import Setting
from hushroom.games.state import Outcome, State, View

__all__ = [
    "Case",
    "Chance",
    "Division",
    "Entrant",
    "File",
    "Game",
    "InputError",
    "Lineup",
    "Outcome",
    "Setting",
    "State",
    "View",
]
