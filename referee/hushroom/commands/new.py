"""The files that a new bot begins with.

Each language has a folder `languages/<language>/common`, with its SDK and bot.toml. Beside it are
the starters of our games, and one for any game. A starter's bot.toml is added to the common one.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hushroom.errors import InputError
from hushroom.games import Entrant, Game
from hushroom.games.presentation import page_json
from hushroom.games.registry import find_game
from hushroom.games.sdk_files import files_under, sdk_files, sdk_folder
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match, Setup

_COMMON, _ANY_GAME = "common", "_any-game"
_MAIN_FILE = re.compile(r"bot\.(py|js|c|sh)|MyBot\.java")
_LONGEST_SAMPLE = 2000


def languages() -> list[str]:
    return sorted(path.parent.name for path in sdk_folder().glob(f"languages/*/{_COMMON}"))


def write_starter(folder: Path, game: str, language: str) -> Path:
    """Write a bot that plays legally as it stands, and return the file that its author edits."""
    files, main_file = starter_files(find_game(game), language)
    write_new_files(folder, files)
    return folder / main_file


def starter_files(game: Game, language: str) -> tuple[dict[str, bytes], str]:
    """All that `new` writes, and which of it the bot's author edits."""
    if language not in languages():
        raise InputError(
            f"There is no starter in {language!r}. The languages are: {', '.join(languages())}. "
            'A bot in any other can use JSON lines: see "stdio" in docs/languages.md.'
        )
    ours = sdk_files("languages", language, game.name)
    generic = {
        name: text.replace(b'"GAME_NAME"', json.dumps(game.name).encode())
        for name, text in sdk_files("languages", language, _ANY_GAME).items()
    }
    supplied = files_under(Path(game.starter_folder, language)) if game.starter_folder else {}
    own = (ours or generic) | supplied
    if not (main_file := next(filter(_MAIN_FILE.fullmatch, own), "")):
        raise InputError(f"{game.title} has no starter in {language}. Choose another --lang.")
    parameters = own.pop("bot.toml", b"")
    files = sdk_files("languages", language, _COMMON)
    files["bot.toml"] = f"games = [{json.dumps(game.name)}]\n".encode() + files["bot.toml"]
    if parameters:
        files["bot.toml"] += b"\n" + parameters.lstrip(b"\n")
    if "README.md" not in own:
        readme = _readme(game.name, main_file) + ("" if ours else _sample_messages(game))
        files["README.md"] = readme.encode()
    return files | own, main_file


def write_new_files(folder: Path, files: Mapping[str, bytes]) -> None:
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


def _sample_messages(game: Game) -> str:
    """The first of a game that nobody will play."""
    with suppress(InputError, IndexError):  # it has no lineup without settings
        lineup = game.check_cases(Entrant("bot"))[0].lineup
        match = Match(Setup(game.name, lineup, "sample", Conditions()), 1)
        seat = match.state.pending()[0]
        start, request = match.start(seat, 1, clocked=True), match.request(seat)
        samples = {
            "A game starts with a message such as": start,
            "Your first request is like": request,
            "A legal move for that is": match.state.substitute(seat)[0],
        }
        return "\n## The messages\n" + "".join(
            f"\n{words}:\n\n    {page_json(sample)[:_LONGEST_SAMPLE]}\n"
            for words, sample in samples.items()
            if sample is not None
        )
    return ""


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
