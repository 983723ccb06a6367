"""Without a sandbox: separate processes and separate folders, and nothing more."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hushroom.isolation import disk
from hushroom.isolation.janitor import RUN_VARIABLE, remove_folder
from hushroom.isolation.launch import (
    OWN,
    TEMPORARY,
    USER,
    Child,
    Isolation,
    Program,
    SpawnedChild,
    open_folders_in,
    seat_variables,
    spawn,
)
from hushroom.match.conditions import Conditions
from hushroom.systems import system


@dataclass(frozen=True)
class Plain(Isolation):
    name = "process"
    leaves_strays = True
    root: Path
    shims: Path

    def start_seat(
        self, program: Program, conditions: Conditions, endpoint: str, token: str
    ) -> Child:
        own = Path(tempfile.mkdtemp(dir=self.root))
        for file, place in disk.mirror(program.folder, own / OWN):
            shutil.copy2(file, place)
        return self._start(program, own, own / OWN, seat_variables(conditions, endpoint, token))

    def start_step(
        self, program: Program, scratch_bytes: int, network_files: Sequence[Path] | None
    ) -> Child:
        return self._start(program, Path(tempfile.mkdtemp(dir=self.root)), program.folder, {})

    def _start(
        self, program: Program, own: Path, folder: Path, variables: Mapping[str, str]
    ) -> Child:
        (scratch := own / TEMPORARY).mkdir()
        used = disk.used_by_folder(own)
        environment = {
            "USER": USER,  # for a container whose user has no name
            **{k: v for k, v in os.environ.items() if not k.startswith("HUSHROOM_")},
            **program.environment(scratch, [self.shims, *program.path, *os.get_exec_path()]),
            **variables,
            "PWD": str(folder),
            RUN_VARIABLE: str(self.root),
        }
        try:
            return self._spawn(program, folder, environment, own, used)
        except OSError:
            remove_folder(str(own))
            raise

    def _spawn(
        self, program: Program, folder: Path, environment: dict[str, str], own: Path, used: int
    ) -> Child:
        process = spawn(program.words(), folder, environment, system.become_a_parent)
        return PlainChild(process, own, used)


class PlainChild(SpawnedChild):
    def __init__(self, process: "subprocess.Popen[bytes]", own: Path, used_at_first: int) -> None:
        super().__init__(process)
        self._own, self._used_at_first = own, used_at_first

    def scratch_used(self) -> int:
        return disk.used_by_folder(self._own) - self._used_at_first

    def open_folders(self) -> dict[str, system.Folder]:
        return open_folders_in(self._own)

    def close(self) -> None:
        super().close()
        remove_folder(str(self._own))
