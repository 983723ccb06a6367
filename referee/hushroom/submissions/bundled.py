"""The bots that come with Hushroom or a game. They are found as files, and never imported."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from hushroom.games.python_source import imports_in
from hushroom.games.registry import find_game
from hushroom.games.sdk_files import files_under
from hushroom.isolation.runtime import package_folder
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME, manifest_for

_PACKAGE = "hushroom_bots"
_ANY_GAME = "_any_game"
_SOURCE_LINE = b"# source sha256 "
# In some results files a hash covers only the bot's own file. Its helpers then had this digest.
_HELPERS_ONCE_LEFT_OUT = "eca8a1ada8ef03b8bc48017e580e33b5dd8aba9dd0376604abc380b12efc3bd4"


def bundled_names(game: str) -> list[str]:
    return sorted(_sources(game) | _supplied(game))


def has_bots_of_ours(game: str) -> bool:
    return _our_folder(game).name != _ANY_GAME


def bundled_files(game: str, name: str) -> Files:
    """A bot folder that runs it. Its hash changes when the bot's code does, or what it imports."""
    if not (source := _supplied(game).get(name)):
        return _folders(_sources(game)[name])[0]
    # A seat cannot import a game's package, so its bots are copied, as a team's are.
    if source.is_dir():
        return {FILE_NAME: manifest_for("python", "bot.py")} | files_under(source)
    helpers = {path.name: path.read_bytes() for path in source.parent.glob("_[!_]*.py")}
    return helpers | {"bot.py": source.read_bytes(), FILE_NAME: manifest_for("python", "bot.py")}


def bundled_script(game: str, name: str) -> Path:
    """The file that plays when it is run."""
    if source := _supplied(game).get(name):
        return source if source.is_file() else source / "bot.py"
    source = _sources(game)[name]
    return source if source.is_file() else source / "__main__.py"


def generic_script() -> Path:
    """The `random` of a game that has none of its own."""
    return package_folder(_PACKAGE) / _ANY_GAME / "random.py"


def code_run_by(command: tuple[str, ...]) -> list[bytes]:
    """The Python of the bundled bot that this command runs, if it runs one."""
    return [
        path.read_bytes()
        for game in package_folder(_PACKAGE).glob("[!_]*/")
        for source in _sources(game.name).values()
        if command[-1] == f"{_PACKAGE}.{game.name}.{source.stem}"
        for path in _own_files(source)
        if path.suffix == ".py"
    ]


def is_same_code(game: str, earlier: Files, files: Files) -> bool:
    """Whether both run one bundled bot as it is now."""
    return any(earlier in each and files in each for each in map(_folders, _sources(game).values()))


def is_another_version(game: str, files: Files) -> bool:
    """Whether this folder only runs a bundled bot, whose code was not what it is now."""
    comment, _, manifest = files[FILE_NAME].partition(b"\n")
    is_bundled = any(manifest == _manifest(source) for source in _sources(game).values())
    is_only_that = len(files) == 1 and comment.startswith(_SOURCE_LINE)
    return is_bundled and is_only_that and not is_same_code(game, files, files)


def _folders(source: Path) -> list[Files]:
    """The bot folder that runs it, and then any that an earlier release made of the same code."""
    own, helpers = _own_files(source), _helpers(source)
    hashed = [own + helpers] + [own] * (_digest(helpers) == _HELPERS_ONCE_LEFT_OUT)
    comments = (_SOURCE_LINE + f"{_digest(paths)}\n".encode() for paths in hashed)
    return [{FILE_NAME: comment + _manifest(source)} for comment in comments]


def _manifest(source: Path) -> bytes:
    return manifest_for("python", "-m", f"{_PACKAGE}.{source.parent.name}.{source.stem}")


def _digest(paths: list[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()


def _own_files(source: Path) -> list[Path]:
    paths = [source] if source.is_file() else _in_order(source.rglob("*"))
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.parts)  # Windows would ignore the letters' case


def _helpers(source: Path) -> list[Path]:
    """All else in the bots' package that it imports. A package counts with its data."""
    found = _own_files(source)
    own = len(found)
    for path in found:
        for imported in _imported(path) if path.suffix == ".py" else ():
            found += [each for each in _own_files(imported) if each not in found]
    return _in_order(found[own:])


def _imported(path: Path) -> Iterator[Path]:
    top = package_folder(_PACKAGE)
    package = path.parent.relative_to(top.parent).parts
    modules = package, *imports_in(path.read_bytes(), package)
    for module in (module for module in modules if module[0] == _PACKAGE):
        for depth in range(len(module)):
            place = top.joinpath(*module[1 : depth + 1])
            if (file := place.with_suffix(".py")).is_file():
                yield file
            elif place.is_dir() and (depth > 1 or place.name.startswith("_")):
                yield place
            elif (file := place / "__init__.py").is_file() and _has_code(file):
                yield file


def _has_code(path: Path) -> bool:
    module = ast.parse(path.read_bytes())
    return len(module.body) > (ast.get_docstring(module) is not None)


def _sources(game: str) -> dict[str, Path]:
    return _bots_in(_our_folder(game), "__main__.py")


def _our_folder(game: str) -> Path:
    folder = package_folder(_PACKAGE) / game.replace("-", "_")
    return folder if folder.is_dir() else folder.with_name(_ANY_GAME)


def _supplied(game: str) -> dict[str, Path]:
    folder = find_game(game).bot_folder
    return _bots_in(Path(folder), "bot.py", FILE_NAME) if folder else {}


def _bots_in(folder: Path, *marks: str) -> dict[str, Path]:
    """Python files, and folders that hold one of the marks."""
    return {
        path.stem.replace("_", "-"): path
        for path in folder.glob("[!_.]*")
        if path.suffix == ".py" or any((path / mark).exists() for mark in marks)
    }
