"""Each seat and each build in a sandbox of bubblewrap's."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hushroom.isolation import disk
from hushroom.isolation.launch import (
    USER,
    Child,
    Isolation,
    Program,
    SpawnedChild,
    seat_variables,
    spawn,
)
from hushroom.isolation.sandbox import SCRATCH, Confinement, confine, used_by_file_system
from hushroom.match.conditions import MEGABYTE, THREADS_PER_PROCESS, Conditions
from hushroom.systems import system

COPIED_BYTES = 64 * MEGABYTE
BOT_FOLDER = Path("/bot")
_OURS = Path("/run/hushroom")
_SHIMS, SOCKET, TEMPLATE, BUILT = (_OURS / name for name in ("bin", "seat", "bot", "built"))
ENDPOINT = f"ipc://{SOCKET}"
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# Bubblewrap has no overlays before version 0.10, so a seat copies its folder into memory.
_COPY_FIRST = ("/bin/sh", "-c", f'cp -RPp {TEMPLATE}/. . && exec "$@"', "sh")


class _Template(NamedTuple):
    """A built folder as each of its seats gets it."""

    folder: Path
    size: int


@dataclass(frozen=True)
class Sandboxed(Isolation):
    name = "sandbox"
    root: Path
    shims: Path
    hidden: tuple[Path, ...]
    """Folders that no seat may see."""
    _templates: dict[Path, _Template] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        uid, gid = os.getuid(), os.getgid()
        (self.root / "passwd").write_text(f"{USER}:x:{uid}:{gid}:{USER}:{SCRATCH}:/bin/sh\n")
        (self.root / "group").write_text(f"{USER}:x:{gid}:\nnogroup:x:65534:\n")
        (self.root / "hosts").write_text("127.0.0.1 localhost seat\n")

    def start_seat(
        self, program: Program, conditions: Conditions, endpoint: str, token: str
    ) -> Child:
        confinement = self._seat_confinement(program, conditions, endpoint)
        command = confine([*_COPY_FIRST, *program.words()], confinement)
        environment = environment_of(program) | seat_variables(conditions, ENDPOINT, token)
        used = self._template(program.folder).size
        return _SandboxedChild(spawn(command, self.root, environment), used)

    def start_step(
        self, program: Program, scratch_bytes: int, network_files: Sequence[Path] | None
    ) -> Child:
        confinement = Confinement(
            BOT_FOLDER,
            {SCRATCH: scratch_bytes},
            self._shown(program) | {path: path for path in network_files or ()},
            writable={BOT_FOLDER: program.folder},
            hidden=self.hidden,
            network=network_files is not None,
        )
        command = confine(program.words(), confinement)
        return _SandboxedChild(
            spawn(command, self.root, environment_of(program), system.become_a_parent), 0
        )

    def _seat_confinement(
        self, program: Program, conditions: Conditions, endpoint: str
    ) -> Confinement:
        template = self._template(program.folder)
        socket = Path(endpoint.removeprefix("ipc://"))
        # Room to go past the limit, so that going past it can be seen.
        room = (conditions.scratch_mb + 1) * MEGABYTE
        return Confinement(
            BOT_FOLDER,
            {SCRATCH: room, BOT_FOLDER: room + template.size},
            self._shown(program)
            | {SOCKET: socket, TEMPLATE: template.folder, BUILT: program.folder},
            hidden=self.hidden,
            max_threads=2 * THREADS_PER_PROCESS * conditions.max_processes,
        )

    def _shown(self, program: Program) -> dict[Path, Path]:
        names = {Path("/etc", name): self.root / name for name in ("passwd", "group", "hosts")}
        return {path: path for path in program.reads} | names | {_SHIMS: self.shims}

    def _template(self, built: Path) -> _Template:
        """Past COPIED_BYTES, its biggest files are links to the one copy, which is read-only."""
        if built not in self._templates:
            folder, left = Path(tempfile.mkdtemp(dir=self.root), "bot"), COPIED_BYTES
            for file, place in sorted(
                disk.mirror(built, folder), key=lambda f: f[0].stat().st_size
            ):
                if (left := left - file.stat().st_size) >= 0:
                    place.hardlink_to(file)
                else:
                    place.symlink_to(BUILT / file.relative_to(built))
            self._templates[built] = _Template(folder, disk.size_in_memory(folder))
        return self._templates[built]


def environment_of(program: Program) -> dict[str, str]:
    fixed = {"LANG": "C.UTF-8", "USER": USER, "LOGNAME": USER, "PWD": str(BOT_FOLDER)}
    return fixed | program.environment(SCRATCH, [_SHIMS, *program.path, *_SYSTEM_PATH])


class _SandboxedChild(SpawnedChild):
    wrappers = 2  # bubblewrap itself, and its init inside

    def __init__(self, process: "subprocess.Popen[bytes]", used_at_first: int) -> None:
        super().__init__(process)
        self._used_at_first = used_at_first
        self._descriptors: dict[str, int] = {}

    def status(self) -> int | None:
        status = super().status()  # bubblewrap reports a signal as a shell does
        return 128 - status if status is not None and 128 < status < 128 + 32 else status

    def connected(self, pids: Sequence[int]) -> None:
        for folder in (SCRATCH, BOT_FOLDER):
            for pid in pids[1:]:
                with contextlib.suppress(OSError):
                    # Held open, so that a bot that dies of a full scratch space is told so.
                    self._descriptors[folder.name] = os.open(f"/proc/{pid}/root{folder}", os.O_PATH)
                    break

    def scratch_used(self) -> int:
        return sum(map(used_by_file_system, self._descriptors.values())) - self._used_at_first

    def open_folders(self) -> dict[str, int]:
        return {name: os.dup(descriptor) for name, descriptor in self._descriptors.items()}

    def close(self) -> None:
        super().close()
        for descriptor in self._descriptors.values():
            os.close(descriptor)
