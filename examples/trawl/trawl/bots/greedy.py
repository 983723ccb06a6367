"""It casts near the largest shoal, however many others do."""

from math import cos, sin, tau

from hushroom_sdk import Bot

MISS = 0.0
"""How far off it casts, as a share of its net's reach."""


class Greedy(Bot):
    game = "trawl"

    def start(self):
        self.rows, self.net = self.setup["rows"], self.setup["net"]

    def act(self, request):
        x, y, _ = max(request["shoals"], key=lambda shoal: shoal[2])
        for _ in range(100):
            angle, away = self.rng.uniform(0, tau), MISS * self.net
            if self.is_water(spot := [x + away * cos(angle), y + away * sin(angle)]):
                return spot
        return [x, y]

    def is_water(self, spot):
        x, y = spot
        inside = 0 <= x < len(self.rows[0]) and 0 <= y < len(self.rows)
        return inside and self.rows[int(y)][int(x)] != "#"


Greedy.run()
