"""The trained tables, which scripts/guess_my_hand/train.py writes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Numbers

TABLES_FILE = Path(__file__).with_name("tables.npz")


class Table(NamedTuple):
    """What one seat's exposure means on one turn. Cards are indexed by their rank."""

    reward: Numbers
    """[pattern, exposed, other]: what the pattern earns if the sender holds the other card."""
    penalty: Numbers
    """[pattern, exposed, other]: what it loses if an opponent does."""
    news: Numbers
    """[exposed, other]: how far the exposure moves the other card's log odds."""


@cache
def trained_tables() -> list[Table]:
    """One table for each of the game's first exposures, in order."""
    with np.load(TABLES_FILE) as stored:
        count = len(stored.files) // len(Table._fields)
        return [Table(*(stored[f"{name}{i}"] for name in Table._fields)) for i in range(count)]
