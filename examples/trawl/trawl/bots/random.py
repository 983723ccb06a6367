"""It casts anywhere in the water."""

from hushroom_sdk import Bot


class Anywhere(Bot):
    game = "trawl"

    def start(self):
        rows = enumerate(self.setup["rows"])
        self.water = [(x, y) for y, row in rows for x, mark in enumerate(row) if mark != "#"]

    def act(self, request):
        return [corner + self.rng.uniform(0.01, 0.99) for corner in self.rng.choice(self.water)]


Anywhere.run()
