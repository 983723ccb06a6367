"""Writing a file that the user named."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from hushroom.errors import InputError

_SOURCE_ENDINGS = (".py", ".toml", ".java", ".js", ".c", ".cpp", ".h", ".sh")


@contextmanager
def replacing(path: Path, mode: str = "w", *, is_source: bool = False) -> Iterator[IO[Any]]:
    """A failure leaves the old one, and results are safe. So is source, unless it is meant."""
    if path.exists() and not path.is_file():
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file's name.")
        with path.open(mode) as device:
            yield device
        return
    if not is_source:
        refuse_to_replace_results(path)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
        if path.exists():  # a private gradebook stays private
            shutil.copymode(path, unfinished)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    try:
        text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": "\n"}
        with unfinished.open(mode, **text) as file:
            yield file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def refuse_to_replace_results(path: Path) -> None:
    if path.is_file():
        if path.suffix in _SOURCE_ENDINGS:
            raise InputError(f"{path} is somebody's work, and would be lost. Name another file.")
        with path.open("rb") as file:
            if file.read(13) == b"SQLite format":
                raise InputError(f"{path} is a results file, and would be lost. Name another.")
