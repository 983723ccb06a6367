"""The Python that bots run on: the referee's own, with the SDK and the libraries promised."""

import compileall
import os
import re
import shlex
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from hushroom.isolation.managers import find_program

OUR_PACKAGES = ("hushroom_protocol", "hushroom_sdk", "hushroom_bots")
PROMISED_LIBRARIES = {"pyzmq": "zmq", "msgpack": "msgpack", "numpy": "numpy", "tqdm": "tqdm"}
MEMORY_VARIABLE = "HUSHROOM_MEMORY_MB"


def package_folder(name: str) -> Path:
    """Where a package is, found without importing it."""
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None, f"{name} is not installed"
    return Path(spec.origin).parent


@cache
def python_folders() -> tuple[Path, ...]:
    """All that a sandbox must show for this Python to work.

    Only parts of each prefix, because people also keep their own files in a virtual environment.
    """
    executable = Path(sys.executable)
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), executable.resolve().parent.parent}
    while executable.is_symlink():
        executable = executable.parent / executable.readlink()
        prefixes.add(executable.parent.parent)
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    folders = [prefix / part for prefix in sorted(prefixes) for part in parts]
    folders += [package_folder(name).parent for name in PROMISED_LIBRARIES.values()]
    folders += [package_folder(name) for name in OUR_PACKAGES]
    return tuple(folder for folder in dict.fromkeys(folders) if folder.exists())


@cache
def import_folders() -> tuple[Path, ...]:
    """Folders that this Python may not find alone, such as those of `pip install --user`."""
    names = [*OUR_PACKAGES, *PROMISED_LIBRARIES.values()]
    folders = dict.fromkeys(package_folder(name).parent for name in names)
    return tuple(folder for folder in folders if not folder.is_relative_to(sys.prefix))


def compile_sdk() -> None:
    """A seat cannot write bytecode, so without this every seat would compile the SDK again."""
    for name in OUR_PACKAGES:
        compileall.compile_dir(package_folder(name), quiet=2, rx=re.compile(r"[/\\]languages[/\\]"))


def write_shims(folder: Path) -> None:
    """Commands that come first on a seat's PATH."""
    shims = dict.fromkeys(("python", "python3"), shlex.quote(sys.executable))
    if java := find_program("java"):
        # A JVM sizes its heap and its thread pools for the whole machine unless it is told.
        shims["java"] = (
            f"{shlex.quote(str(java.resolve()))} -XX:MaxRAM=${{{MEMORY_VARIABLE}:-1024}}m "
            "-XX:MaxRAMPercentage=65 -XX:ActiveProcessorCount=2 -XX:-UsePerfData "
            # Left where it was built for, the JDK's class-data archive is shared by every seat.
            "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions "
            "-XX:ArchiveRelocationMode=0"
        )
    folder.mkdir()
    for name, command in shims.items():
        (folder / name).write_bytes(os.fsencode(f'#!/bin/sh\nexec {command} "$@"\n'))
        (folder / name).chmod(0o755)
