"""A map. Each character is a square mile, and y grows downwards."""

from hushroom.games import InputError

WATER, LAND, HARBOUR, SHOALS = ".", "#", "H", "123456789"


class Sea:
    def __init__(self, text: str) -> None:
        self.rows = ["".join(line.upper().split()) for line in text.split("\n") if line.strip()]
        squares = [(x, y, mark) for y, row in enumerate(self.rows) for x, mark in enumerate(row)]
        for _, y, mark in squares:
            if mark not in WATER + LAND + HARBOUR + SHOALS:
                raise InputError(f"row {y + 1} has {mark!r}, but a map has only . # H and 1 to 9")
        if len({len(row) for row in self.rows}) > 1:
            raise InputError("its rows differ in length")
        harbours = [[x + 0.5, y + 0.5] for x, y, mark in squares if mark == HARBOUR]
        self.banks = [(x, y, int(mark)) for x, y, mark in squares if mark in SHOALS]
        if len(harbours) != 1 or not self.banks:
            raise InputError("a map needs one harbour, H, and at least one shoal, 1 to 9")
        self.harbour = harbours[0]

    def is_water(self, x: float, y: float) -> bool:
        inside = 0 <= x < len(self.rows[0]) and 0 <= y < len(self.rows)
        return inside and self.rows[int(y)][int(x)] != LAND
