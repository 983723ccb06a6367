"""`new-game`: a package with a small game, from the files in `template`."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path

from hushroom.commands.new import write_new_files
from hushroom.errors import InputError
from hushroom.games.registry import game_names
from hushroom.games.sdk_files import files_under

_TEMPLATE = Path(__file__).with_name("template")


def write_game(folder: Path) -> tuple[str, Path]:
    """Returns the game's name, and the file that holds its rules."""
    words = re.sub(r"[\s_.-]+", " ", folder.resolve().name).lower().split()
    name, package = "-".join(words), "_".join(words)
    if not re.fullmatch(r"[a-z][a-z0-9_]*", package):
        raise InputError(
            f"The game is named for its folder, and {folder.resolve().name!r} will not do. Begin "
            "with a letter, and use only a to z, digits and hyphens, as in fish-market."
        )
    if name in game_names():
        raise InputError(f"A game called {name} is already installed. Give another folder.")
    # An empty folder of that name has no origin, and does no harm.
    if keyword.iskeyword(package) or getattr(find_spec(package), "origin", None):
        raise InputError(f"Python already uses the name {package}. Try {name}-game for the folder.")
    names = {"NAME": name, "PACKAGE": package, "TITLE": " ".join(words).title()}

    def filled(text: str) -> str:
        return re.sub(r"GAME_(NAME|PACKAGE|TITLE)", lambda found: names[found[1]], text)

    files = {
        filled(path).removesuffix(".in"): filled(content.decode()).encode()
        for path, content in files_under(_TEMPLATE).items()
    }
    write_new_files(folder, files)
    return name, folder / "src" / package / "rules.py"
