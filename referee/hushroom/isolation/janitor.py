"""A process that outlives a command, however it ends, and clears up after it."""

import contextlib
import os
import shutil
import stat
import sys
import time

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
    for parent, children, files in os.walk(folder):
        for child in (os.path.join(parent, name) for name in children + files):
            with contextlib.suppress(OSError):
                facts = os.lstat(child)
                # A file's mode matters only on Windows. It may be another name for a user's file.
                if stat.S_ISDIR(facts.st_mode) or (
                    stat.S_ISREG(facts.st_mode) and facts.st_nlink == 1
                ):
                    os.chmod(child, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    if sys.argv[2] == "strays":
        end_marked_processes(sys.argv[1])
    for pause in (0, 0.1, 0.5, 2):  # Windows keeps the folder of a process that is still ending
        if os.path.exists(sys.argv[1]):
            time.sleep(pause)
            remove_folder(sys.argv[1])
