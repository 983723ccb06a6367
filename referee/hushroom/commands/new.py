"""The files that a new bot begins with.

Each language has a folder `languages/<language>/common`, with its SDK and bot.toml, and beside it
one folder for each game that has a starter. A bot.toml there is added to the common one.
"""

import json
import os
from pathlib import Path

from hushroom.errors import InputError
from hushroom.games.sdk_files import sdk_files, sdk_folder

_COMMON = "common"


def languages() -> list[str]:
    return sorted(path.parent.name for path in sdk_folder().glob(f"languages/*/{_COMMON}"))


def write_starter(folder: Path, game: str, language: str) -> Path:
    """Write a bot that plays legally as it stands, and return the file that its author edits."""
    _check_choice(game, language)
    own = sdk_files("languages", language, game)
    parameters = own.pop("bot.toml", b"")
    [main_file] = own
    files = sdk_files("languages", language, _COMMON) | own
    files["bot.toml"] = f"games = [{json.dumps(game)}]\n".encode() + files["bot.toml"] + parameters
    files["README.md"] = _readme(game, main_file).encode()
    try:
        if taken := [name for name in files if os.path.lexists(folder / name)]:
            raise InputError(
                f"{folder} already holds {', '.join(taken)}, so nothing was written. "
                "Choose a new folder."
            )
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another folder."
        ) from error
    return folder / main_file


def _check_choice(game: str, language: str) -> None:
    if language not in languages():
        raise InputError(
            f"There is no starter in {language!r}. The languages are: {', '.join(languages())}. "
            'A bot in any other can use JSON lines: see "stdio" in docs/languages.md.'
        )
    games = sorted({p.name for p in sdk_folder().glob(f"languages/{language}/*/")} - {_COMMON})
    if game not in games:
        raise InputError(
            f"There is no starter for {game!r}. The games that have one are: {', '.join(games)}."
        )


def _readme(game: str, main_file: str) -> str:
    return f"""\
# A Hushroom bot for {game}

Your strategy is in `{main_file}`, and `bot.toml` says how to run it. From this folder:

1. Keep a copy to measure against: `cp -r . ../before`
2. Edit `{main_file}`. You may print freely.
3. See that it keeps the rules: `hushroom check .`
4. See whether it got better: `hushroom compare . ../before`
5. Find the best values for the `[parameters]` of `bot.toml`: `hushroom tune .`

Hand in the whole folder.
"""
