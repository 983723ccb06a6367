"""Build the C++ programs beside this file, which play games far faster than the bots can."""

import shutil
import subprocess
from pathlib import Path


def build(name: str, folder: Path) -> Path:
    if shutil.which("c++") is None:
        raise SystemExit("This needs a C++ compiler named c++. Install g++ or clang.")
    source, program = Path(__file__).with_name(f"{name}.cpp"), folder / name
    subprocess.run(["c++", "-O3", "-std=c++17", "-o", program, source], check=True)
    return program
