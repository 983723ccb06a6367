"""Making bot folders of the players in tests/fairness/bots, and running the command on them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).with_name("bots")


def entrant(parent: Path, player: str, *arguments: object) -> Path:
    """`player` is a module and a class, such as `cards.Learner`. The class names the team."""
    module, name = player.split(".")
    folder = parent / name
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(SOURCES / f"{module}.py", folder)
    command = ["python", f"{module}.py", name, *map(str, arguments)]
    (folder / "bot.toml").write_text(f"run = {json.dumps(command)}\n")
    return folder


def run_json(*arguments: object) -> Any:
    command = [sys.executable, "-m", "hushroom", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if not done.stdout:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)
