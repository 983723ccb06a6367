"""Version managers, such as rustup and pyenv.

What they put on the PATH only stands in for a program, which it looks up in the home folder. A bot
has another home folder, so the looking up is done for it.
"""

import filecmp
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# The line of a shim that hands over to pyenv, to one of its many copies, or to asdf.
_HANDS_OVER = re.compile(r"""^\s*exec ["']?(.*?(?:env|asdf))["']? exec """, re.MULTILINE)
_MANAGER_OF_LINK = {"mise": "mise", "volta-shim": "volta"}
# These choose a toolchain by the project's own files and flags, so they stay in charge.
_PROXIES = ("rustup", "elan")


class Needs(NamedTuple):
    reads: list[Path]
    variables: dict[str, str]


def find_program(name: str) -> Path | None:
    """The program that this command starts for the user, behind any shim."""
    if (found := shutil.which(name)) is None:
        return None
    shim = Path(found).absolute()
    if not (question := _question_for(shim)):
        return shim
    with suppress(OSError, subprocess.SubprocessError):
        # The working folder may be a team's, and hold settings for the manager.
        answer = subprocess.check_output(
            question, cwd="/", stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=60
        )
        if (program := Path(os.fsdecode(answer.strip()))).is_file():
            return program
    return None


def proxy_needs(program: Path) -> Needs:
    """What rustup or elan must see and be told, if this program is one of their proxies."""
    for manager in _PROXIES:
        if (own := program.with_name(manager)).exists() and filecmp.cmp(own, program):
            prefix = manager.upper()
            home = Path(os.environ.get(f"{prefix}_HOME") or Path.home() / f".{manager}").absolute()
            variables = {f"{prefix}_HOME": str(home), f"{prefix}_AUTO_INSTALL": "0"}
            if chosen := os.environ.get(f"{prefix}_TOOLCHAIN"):
                variables[f"{prefix}_TOOLCHAIN"] = chosen
            parts = (home / "toolchains", home / "settings.toml")
            return Needs([part for part in parts if part.exists()], variables)
    return Needs([], {})


def script_text(program: Path) -> str:
    """How it begins, if it is a script."""
    with suppress(OSError), program.open("rb") as file:
        if (beginning := file.read(16384)).startswith(b"#!"):
            return beginning.decode(errors="replace")
    return ""


def _question_for(shim: Path) -> list[str]:
    """The command that prints what a shim stands for."""
    real = shim.resolve()
    if real.name == "julialauncher":
        code = 'print(joinpath(Sys.BINDIR, "julia"))'
        return [str(shim), "--startup-file=no", "-e", code]
    if (manager := _MANAGER_OF_LINK.get(real.name)) and shim.name != manager:
        return [str(real.with_name(manager)), "which", shim.name]
    if line := _HANDS_OVER.search(script_text(real)):
        return [os.path.expandvars(line[1]), "which", shim.name]
    return []
