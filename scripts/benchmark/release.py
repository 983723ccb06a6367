"""An earlier Hushroom to measure against. It runs on this Python, with the same libraries."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent.parent
FIRST_RELEASE = "ed3405c"
_PACKAGES = ("protocol", "referee", "sdk", "bots")


class Version(NamedTuple):
    name: str
    root: Path

    def environment(self) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": os.pathsep.join(f"{self.root}/{p}" for p in _PACKAGES)}

    def compiled(self) -> "Version":
        """As an installed copy is, whatever PYTHONDONTWRITEBYTECODE says."""
        subprocess.run([sys.executable, "-m", "compileall", "-qq", *_PACKAGES], cwd=self.root)
        return self


THIS = Version("this checkout", ROOT)


def earlier_version(commit_or_checkout: str, folder: Path) -> Version:
    """A copy in `folder`, so that nothing is written in a checkout of the user's."""
    is_checkout = os.path.isdir(commit_or_checkout)
    git = ["git", "-C", commit_or_checkout if is_checkout else str(ROOT)]
    commit = "HEAD" if is_checkout else commit_or_checkout
    found = subprocess.run([*git, "rev-parse", "--short", commit], capture_output=True, text=True)
    if found.returncode:
        sys.exit(
            f"--against needs a commit or a git checkout, but {commit_or_checkout} is neither."
        )
    archive = subprocess.check_output([*git, "archive", commit, *_PACKAGES])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return Version(found.stdout.strip(), folder).compiled()
