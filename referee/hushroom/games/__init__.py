"""What a game implements. See docs/writing-a-game.md."""

from hushroom.errors import InputError
from hushroom.games.chance import Chance
from hushroom.games.files import File
from hushroom.games.game import Game
from hushroom.games.generator import Generator
from hushroom.games.lineups import Case, Division, Entrant, Lineup
from hushroom.games.presentation import Chart, Point, Presentation
from hushroom.games.settings import Setting
from hushroom.games.state import Outcome, State, View

__all__ = [
    "Case",
    "Chance",
    "Chart",
    "Division",
    "Entrant",
    "File",
    "Game",
    "Generator",
    "InputError",
    "Lineup",
    "Outcome",
    "Point",
    "Presentation",
    "Setting",
    "State",
    "View",
]
