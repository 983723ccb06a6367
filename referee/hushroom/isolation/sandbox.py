"""Bubblewrap's command line: a seat sees only what is listed here."""

import glob
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hushroom.isolation import refusals
from hushroom.isolation.disk import FILE_COST_BYTES
from hushroom.isolation.runtime import python_folders
from hushroom.match.conditions import MEGABYTE
from hushroom.systems import system

SCRATCH = Path("/tmp")
_SHARED_MEMORY_BYTES = 8 * MEGABYTE
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SYSTEM_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/crypto-policies")
_NEEDED_WHOLE = re.compile(r"/usr(/local)?(/(s?bin|lib\w*|share|include))?")


@dataclass(frozen=True)
class Confinement:
    working_folder: Path
    in_memory: Mapping[Path, int]
    """Folders of its own, which start empty, and the bytes that each can hold."""
    readable: Mapping[Path, Path] = field(default_factory=dict)
    """Where it appears inside, and what it is outside."""
    writable: Mapping[Path, Path] = field(default_factory=dict)
    hidden: Sequence[Path] = ()
    """Folders to cover up, should they lie inside the system's own."""
    network: bool = False
    max_threads: int | None = None
    mount_points: Sequence[Path] = ()
    """For a fork server, which keeps the right to mount: empty folders for its forks to fill."""


def confine(command: Sequence[str], confinement: Confinement) -> list[str]:
    """The command that runs `command` in a sandbox. The caller chooses its whole environment."""
    covered = [str(folder) for folder in confinement.hidden if _needs_cover(folder)]
    arguments = [*_common_arguments()]
    if confinement.network:
        arguments.append("--share-net")
    if confinement.mount_points:
        arguments += ["--unshare-user", "--uid", "0", "--gid", "0", "--cap-add", "ALL"]
        arguments += [word for place in confinement.mount_points for word in ("--dir", str(place))]
    else:
        arguments += ["--cap-drop", "ALL"]
        if os.getuid() == 0:  # who may change the kernel's settings even without a capability
            arguments += ["--ro-bind", "/proc/sys", "/proc/sys"]
        if _offers("--disable-userns"):  # or a bot could mount itself more scratch space
            arguments += ["--unshare-user", "--disable-userns"]
        for own, size in in_memory(confinement).items():
            arguments += _tmpfs(str(own), size)
    for folder in covered:
        arguments += ["--tmpfs", folder]
    for inside in shown_apart(confinement):
        arguments += ["--ro-bind", str(confinement.readable.get(inside, inside)), str(inside)]
    for inside, outside in confinement.writable.items():
        arguments += ["--bind", str(outside), str(inside)]
    for folder in [*covered, "/dev", "/"]:
        arguments += ["--remount-ro", folder]
    arguments += ["--chdir", str(confinement.working_folder), "--"]
    if confinement.max_threads and kernel_counts_processes():
        arguments += ["/usr/bin/prlimit", f"--nproc={confinement.max_threads}", "--"]
    return [*arguments, *command]


def in_memory(confinement: Confinement) -> dict[Path, int]:
    return {Path("/dev/shm"): _SHARED_MEMORY_BYTES, **confinement.in_memory}


def used_by_file_system(place: int | str) -> int:
    usage = os.statvfs(place)
    files = usage.f_files - usage.f_ffree
    return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + files * FILE_COST_BYTES


def shown_apart(confinement: Confinement) -> list[Path]:
    """The places that need a mount of their own, beside the system's folders."""
    covered = [*filter(_needs_cover, confinement.hidden)]
    needed: list[Path] = []
    for path in sorted({*python_folders(), *confinement.readable}):
        with_system = _in_system(path) and not any(map(path.is_relative_to, covered))
        if not with_system and not any(map(path.is_relative_to, needed)):
            needed.append(path)
    return needed


@cache
def sandbox_problem() -> str | None:
    """Why seats cannot be sandboxed here, with the remedy. It is found by trying."""
    if sys.platform != "linux":
        return f"the sandbox needs Linux. {system.SANDBOX_REMEDY}"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed. Install it, e.g. with `sudo apt install bubblewrap`"
    try:
        trial = confine([sys.executable, "-S", "-c", ""], Confinement(SCRATCH, {SCRATCH: MEGABYTE}))
        done = subprocess.run(trial, capture_output=True, text=True, env={}, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap could not be run ({error}). Reinstall it"
    if done.returncode == 0:
        return None
    said = done.stderr.strip() or f"status {done.returncode}"
    return f"bubblewrap failed ({said}). {refusals.explain(said)}"


def lacking_options() -> list[str]:
    """What an older bubblewrap works without, less strictly."""
    return [option for option in ("--size", "--disable-userns") if not _offers(option)]


@cache
def _common_arguments() -> tuple[str, ...]:
    arguments = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    arguments += ["--new-session", "--hostname", "seat"]
    for folder in _SYSTEM:
        if os.path.islink(folder):
            arguments += ["--symlink", os.readlink(folder), folder]
        elif os.path.isdir(folder):
            arguments += ["--ro-bind", folder, folder]
    for pattern in _SYSTEM_SETTINGS:
        for path in glob.glob(pattern):
            arguments += ["--ro-bind", path, path]
    return (*arguments, "--proc", "/proc", "--dev", "/dev")


def _tmpfs(folder: str, size: int) -> list[str]:
    return [*(["--size", str(size)] if _offers("--size") else []), "--tmpfs", folder]


@cache
def _in_system(path: Path) -> bool:
    return any(map(path.is_relative_to, _SYSTEM))


@cache
def _needs_cover(folder: Path) -> bool:
    is_system_itself = str(folder) in _SYSTEM or _NEEDED_WHOLE.fullmatch(str(folder))
    return _in_system(folder) and not is_system_itself and folder.is_dir()


@cache
def _offers(option: str) -> bool:
    return option in _usage().split()


@cache
def _usage() -> str:
    return subprocess.run(["bwrap", "--help"], capture_output=True, text=True).stdout


@cache
def kernel_counts_processes() -> bool:
    """RLIMIT_NPROC counts each user namespace apart from Linux 5.14, and never binds root."""
    version = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
    return os.getuid() != 0 and version >= (5, 14) and os.path.exists("/usr/bin/prlimit")
