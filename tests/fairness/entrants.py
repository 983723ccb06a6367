"""Making bot folders of the players in tests/fairness/bots, and running the command on them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hushroom.isolation.runtime import python_folders
from tests.support import HUSHROOM, ROOT, require

NOBODY = 65534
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


def play_as_an_ordinary_user(folder, *arguments, env):
    """The arguments must name a results file, whose owner shows who played."""
    folder.chmod(0o777)
    done = subprocess.run(
        [*map(str, [*_as_an_ordinary_user(), *HUSHROOM, "play", *arguments, "--json"])],
        capture_output=True,
        text=True,
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(folder), **env},
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert (folder / arguments[arguments.index("--out") + 1]).stat().st_uid != 0
    return json.loads(done.stdout)


def _as_an_ordinary_user():
    """Root's Python may be in a closed folder, so that is shown to the user in a mount of ours."""
    if os.getuid():
        return []
    require("setpriv")
    needed = [*python_folders(), Path(sys.base_prefix), ROOT]
    closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 0o001}
    command = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(closed):
        command += ["--tmpfs", folder]
    for path in sorted(path for path in needed if closed.intersection(path.parents)):
        command += [*(word for up in path.parents[::-1] for word in ("--dir", up))]
        command += ["--ro-bind", path, path]
    return [*command, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
