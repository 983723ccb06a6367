"""A process that outlives a command, however it ends, and clears up after it."""

import contextlib
import os
import shutil
import sys

RUN_VARIABLE = "HUSHROOM_RUN"
"""Marks what one command started outside a sandbox. A sandbox dies with its parent."""


def end_marked_processes(mark: str) -> None:
    import psutil  # here, since a janitor of sandboxes has no use for it

    for _ in range(20):  # again, for those that forked meanwhile
        marked = False
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if process.environ().get(RUN_VARIABLE) == mark:
                    process.kill()
                    marked = True
        if not marked:
            return


def remove_folder(folder: str) -> None:
    """Remove it even if a bot took away its own right to write there."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, children, _ in os.walk(folder):
        for child in (os.path.join(parent, name) for name in children):
            if not os.path.islink(child):
                with contextlib.suppress(OSError):
                    os.chmod(child, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    if sys.argv[2] == "unsandboxed":
        end_marked_processes(sys.argv[1])
    remove_folder(sys.argv[1])
