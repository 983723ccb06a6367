"""The bots that come with Hushroom. They are found as files, and never imported."""

import hashlib
from pathlib import Path

from hushroom.isolation.runtime import package_folder
from hushroom.submissions.files import Files
from hushroom.submissions.manifest import FILE_NAME, manifest_for

_PACKAGE = "hushroom_bots"
_SOURCE_LINE = b"# source sha256 "


def bundled_names(game: str) -> list[str]:
    return sorted(_sources(game))


def bundled_files(game: str, name: str) -> Files:
    """A bot folder that runs it. Its hash changes when the bot's code does."""
    source = _sources(game)[name]
    digest = hashlib.sha256()
    for path in [source] if source.is_file() else sorted(source.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    module = f"{_PACKAGE}.{source.parent.name}.{source.stem}"
    comment = _SOURCE_LINE + f"{digest.hexdigest()}\n".encode()
    return {FILE_NAME: comment + manifest_for("python", "-m", module)}


def is_another_version(game: str, files: Files) -> bool:
    """Whether this folder only runs a bundled bot, whose code was not what it is now."""
    if files.keys() != {FILE_NAME} or not files[FILE_NAME].startswith(_SOURCE_LINE):
        return False
    source_line, _, manifest = files[FILE_NAME].partition(b"\n")
    current = (bundled_files(game, name)[FILE_NAME].partition(b"\n") for name in _sources(game))
    return any(manifest == same and source_line != line for line, _, same in current)


def _sources(game: str) -> dict[str, Path]:
    folder = package_folder(_PACKAGE) / game.replace("-", "_")
    return {
        path.stem.replace("_", "-"): path
        for path in folder.glob("[!_]*")
        if path.suffix == ".py" or (path / "__main__.py").exists()
    }
