"""Writing a site into a folder that may hold an earlier one, and the user's own files."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from hushroom.errors import InputError

_LIST = ".hushroom-report"


class Folder:
    """It keeps a list of what it wrote, and replaces or removes nothing else."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, but a report is a folder. Give another --out.")
        self._path, self._list = path, path / _LIST
        listed = self._list.read_text("utf-8", "replace").split("\n") if self._list.exists() else []
        self._earlier = {name for name in listed if self._is_inside(name)}

    def refuse_to_replace_others(self, names: Iterable[str]) -> None:
        for name in names:
            file = self._path / name
            in_the_way = file.parent if file.parent.is_file() else file
            if name not in self._earlier and os.path.lexists(in_the_way):
                raise InputError(
                    f"{in_the_way} is not from an earlier report, and would be lost. "
                    "Move it, or give another --out."
                )

    def write(self, files: Mapping[str, bytes]) -> None:
        self.refuse_to_replace_others(files)
        self._path.mkdir(parents=True, exist_ok=True)
        self._record({*self._earlier, *files})  # first, so that a run which is cut short can resume
        for name in self._earlier.difference(files):
            self._remove(self._path / name)
        for name, content in files.items():
            file = self._path / name
            file.parent.mkdir(exist_ok=True)
            file.unlink(missing_ok=True)
            file.write_bytes(content)
        self._record(files)

    def _record(self, names: Iterable[str]) -> None:
        self._list.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")

    def _remove(self, file: Path) -> None:
        file.unlink(missing_ok=True)
        if file.parent != self._path:
            with suppress(OSError):
                file.parent.rmdir()

    def _is_inside(self, name: str) -> bool:
        file = self._path / name
        return file.is_file() and file.parent.resolve().is_relative_to(self._path.resolve())
