"""`play --keep`: where the seats' files go, and what the user is told of them."""

import os
from collections import Counter
from pathlib import Path

from hushroom.errors import InputError
from hushroom.isolation.written import DROPPED, KEPT, Keeping
from hushroom.text import counted


def keeping_in(name: str | None, *, in_process: bool) -> Keeping:
    if name is None:
        return Keeping(None)
    if in_process:
        raise InputError("With --in-process, bots write straight to your disk. Leave out --keep.")
    folder = Path(name).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{name} already holds files. Give --keep a new or empty folder.")
    except OSError as error:
        raise InputError(f"Cannot keep files in {name}: {error.strerror}. Name another.") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"You may not write in {name}. Give --keep another folder.")
    return Keeping(folder)


def account_of(tally: Counter[str], name: str | None) -> str | None:
    if name is None:
        dropped = "Files that the bots wrote were dropped. To save them, add --keep DIR."
        return dropped if tally[DROPPED] else None
    if not tally:
        return f"The bots wrote no files, so {name} is empty."
    left_out = [f"{number:,} ({why})" for why, number in sorted(tally.items()) if why != KEPT]
    rest = f" Left out: {', '.join(left_out)}." if left_out else ""
    return f"Kept {counted(tally[KEPT], 'file')} in {name}.{rest}"
