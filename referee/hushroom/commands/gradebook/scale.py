"""From an overall rank to points."""

import math
from typing import NamedTuple

from hushroom.errors import InputError

USUAL_POINTS = 100.0
_LAST_SHARE = 0.6


class Scale(NamedTuple):
    """Points fall in equal steps from the first rank to the last that there could be."""

    first: float
    last: float
    excluded: float

    def points(self, rank: int | None, teams: int) -> float:
        if rank is None:
            return self.excluded
        return self.first - (self.first - self.last) * (rank - 1) / max(1, teams - 1)


def scale_from(first: float, last: float | None, excluded: float | None) -> Scale:
    scale = Scale(first, first * _LAST_SHARE if last is None else last, excluded or 0.0)
    if not math.inf > scale.first >= scale.last >= scale.excluded >= 0:
        raise InputError(
            f"Points must fall from --first-points ({scale.first:g}) to --last-points "
            f"({scale.last:g}) to --excluded-points ({scale.excluded:g}), and not below 0."
        )
    return scale
