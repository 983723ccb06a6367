"""Files that ship inside the SDK, such as starters and adapters. They are read, never imported."""

from importlib.util import find_spec
from pathlib import Path

from hushroom.errors import HushroomError


def sdk_files(*parts: str) -> dict[str, bytes]:
    """Every file under one folder of the SDK's package, by its path from that folder."""
    return files_under(sdk_folder().joinpath(*parts))


def files_under(folder: Path) -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def sdk_folder() -> Path:
    spec = find_spec("hushroom_sdk")
    if spec is None or spec.origin is None:
        raise HushroomError("The package hushroom_sdk is missing. Install Hushroom again.")
    return Path(spec.origin).parent
