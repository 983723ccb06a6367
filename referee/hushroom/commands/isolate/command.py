"""The function behind `hushroom.isolate`."""

import hashlib
import random
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from hushroom.commands.isolate.caller import Caller
from hushroom.commands.isolate.imports import guard_imports
from hushroom.commands.isolate.layout import (
    Layout,
    as_texts,
    import_folders,
    layout_around,
    split_target,
)
from hushroom.commands.isolate.line import Line, WorkerSeat, line_for
from hushroom.commands.isolate.stand_ins import StandInModule
from hushroom.errors import InputError, PlayerError
from hushroom.games.settings import setting, settings_of
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import SandboxMode, will_sandbox
from hushroom.match.conditions import Conditions
from hushroom.submissions.files import write_files
from hushroom.text import one_line
from hushroom.userfiles import check_settings

_seats_seeded: Counter[bytes] = Counter()


@dataclass(frozen=True)
class IsolateOptions:
    changes: list[str] = setting([], "methods whose changes to their arguments are copied back")
    shared: list[str] = setting([], "more files and folders that every seat may read")
    sandbox: SandboxMode = setting("auto", "auto, required or off")
    quiet: bool = setting(False, "don't show what players print")


def isolate(target: str | PathLike[str], **options: Any) -> Any:
    """A stand-in for `"players/p3/player.py:Player3"`, or for a module if no name follows.

    From now on, importing any team of that folder gives stand-ins too. Given the folder itself,
    that is all it does. The keywords are `changes`, `shared`, `sandbox`, `quiet`, and the limits
    that `hushroom play` takes, such as `move_time`.
    """
    written, name = split_target(fspath(target))
    if not (path := Path(written).resolve()).exists() or not (
        path.is_dir() or path.suffix == ".py"
    ):
        raise InputError(
            f"There is no Python file or folder {written!r} in {Path.cwd()}. Give, for example, "
            '"players/player3/player.py:Player3", or "players" for every team.'
        )
    if path.is_dir() and name:
        path /= "__init__.py"
    own, limits = settings_of(IsolateOptions), settings_of(Conditions)
    given = options | {key: as_texts(options.get(key, ())) for key in ("changes", "shared")}
    values = check_settings(given, own + limits, lambda key: f"`{key}` of isolate")
    chosen = IsolateOptions(**{each.name: values.pop(each.name) for each in own})
    if chosen.sandbox == "required":
        will_sandbox(chosen.sandbox)
    layout = layout_around(path, chosen.shared, None)
    seats = _Seats(layout, chosen, Conditions(**values))
    entries = [] if path == layout.teams else [layout.entry_of(path)]
    guard_imports(layout, [*filter(layout.is_team, entries)], seats.opener)
    if not entries:
        return None
    module_name = ".".join(path.relative_to(layout.root).with_suffix("").parts)
    module = StandInModule(module_name, path, seats.opener(path))
    return getattr(module, name) if name else module


@dataclass(frozen=True)
class _Seats:
    layout: Layout
    options: IsolateOptions
    conditions: Conditions

    def opener(self, file: Path) -> "partial[Caller]":
        return partial(self._open, file)

    def _open(self, file: Path, class_name: str) -> Caller:
        layout, options = self.layout, self.options
        line, entry = line_for(options.sandbox, layout.root), layout.entry_of(file)
        team = one_line(entry.name.removesuffix(".py"))
        if (layout, entry) not in line.programs:
            try:
                line.programs[layout, entry] = _program(layout.files(entry), line)
            except InputError as error:
                raise PlayerError(team, "limit", f"could not be started. {error}") from None
        inside = [each for each in import_folders() if layout.root in each.parents]
        command = layout.command(file, class_name, [e for e in inside if not _is_installed(e)])
        program = replace(line.programs[layout, entry], command=tuple(command))
        seat = WorkerSeat(line, team, program, self.conditions, _seed(), not options.quiet)
        return Caller(seat, layout, options.changes)


def _program(files: dict[str, bytes], line: Line) -> Program:
    """It has the host's libraries, also those that lie outside its environment."""
    write_files(files, folder := Path(tempfile.mkdtemp(dir=line.workspace.root)))
    own = Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()
    installed = [each for each in import_folders() if _is_installed(each) and each.is_dir()]
    libraries = tuple(each for each in installed if not any(map(each.is_relative_to, own)))
    code = [data for name, data in files.items() if name.endswith(".py")]
    uses_numpy = any(b"numpy" in data or b"shapely" in data for data in code)
    return Program("", (), folder, libraries, python_path=libraries, uses_numpy=uses_numpy)


def _is_installed(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages")


def _seed() -> int:
    """From the host's `random`, which is not advanced, so that a seeded run can be repeated."""
    state = hashlib.sha256(repr(random.getstate()).encode()).digest()
    _seats_seeded[state] += 1
    return int.from_bytes(hashlib.sha256(b"%b%d" % (state, _seats_seeded[state])).digest()[:4])
