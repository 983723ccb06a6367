"""A setting that is a file, such as a map."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from hushroom.errors import InputError
from hushroom.text import decode_text

MOST_BYTES = 16 * 2**20  # it travels to a worker with every batch
STORED_AS = "$file"


@dataclass(frozen=True, repr=False)
class File:
    """The type of such a `Setting`, and its value. It is read once, and kept in the results."""

    name: str
    data: bytes

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "File":
        path = Path(path).expanduser()
        if not path.is_file():
            found = "is a folder, which only `compete` sweeps" if path.is_dir() else "is no file"
            raise InputError(f"{path} {found}. Give the path of one file.")
        try:
            with path.open("rb") as file:
                data = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        if len(data) > MOST_BYTES:
            raise InputError(f"{path} is too large. A setting's file holds at most 16 MB.")
        return cls(path.name, data)

    @property
    def text(self) -> str:
        """However an editor saved it. Its lines end in a bare newline."""
        return decode_text(self.data)

    @cached_property
    def _hash(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"File({self.name!r}, sha256 {self._hash})"


def reference(file: object) -> dict[str, str]:
    """What stands for a file in JSON."""
    if not isinstance(file, File):
        raise TypeError(f"Object of type {type(file).__name__} is not JSON serializable")
    return {STORED_AS: file.name, "sha256": file._hash}


def settings_json(value: Any, *, sort_keys: bool = False) -> str:
    return json.dumps(value, default=reference, sort_keys=sort_keys)


def shown(value: Any) -> Any:
    """A setting's value in a table. A file, or its reference, goes by its name."""
    if isinstance(value, dict) and STORED_AS in value:
        return value[STORED_AS]
    return value.name if isinstance(value, File) else value
