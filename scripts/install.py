"""Makes the checkout's .venv, for environment.sh. It uses only the standard library."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path


def install(venv: Path, requirement: str, stamp: Path, wanted: str) -> None:
    # Two commands that start at once in a fresh checkout must not install over each other.
    fcntl.flock(os.open(venv.parent, os.O_RDONLY), fcntl.LOCK_EX)
    python = venv / "bin" / "python"
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    has_pip = python.exists() and any(venv.glob("lib/*/site-packages/pip"))
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", venv]):
        sys.exit(f"Could not make {venv}. On Debian or Ubuntu: sudo apt install python3-venv")
    quietly = ["--quiet", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([python, "-m", "pip", "install", *quietly, "--editable", requirement]):
        sys.exit("The install failed, as pip says above. Check the network, and try again.")
    # pip compiles what it copies, but not a checkout that it only points to.
    referee = Path(__file__).resolve().parent.parent / "referee"
    subprocess.call([python, "-m", "compileall", "-qq", referee])
    stamp.write_text(wanted)


if __name__ == "__main__":
    install(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), sys.argv[4])
