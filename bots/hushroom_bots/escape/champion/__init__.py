"""The bot to beat at Escape."""

from hushroom_sdk import EscapeBot, EscapeTurn


class Champion(EscapeBot):
    """Odd turns and even turns each search for a seating of their own."""

    def start(self) -> None:
        self.homes: list[int | None] = [None, None]
        self.company: list[set[int]] = [set(), set()]
        self.visited = [[0] * (self.players + 1) for _ in range(2)]

    def grab(self, turn: EscapeTurn) -> int:
        now, before = turn.number % 2, 1 - turn.number % 2
        if turn.held is not None:
            self.visited[before][turn.held] = turn.number
            if not turn.others:
                self.homes[before] = turn.held
            elif self.company[before].intersection(turn.others) and self.rng.random() < 0.5:
                self.homes[before] = None
            self.company[before] = set(turn.others)
        home = self.homes[now]
        if home is not None and home != turn.forbidden:
            return home
        return min(turn.legal, key=lambda handle: self.visited[now][handle] + self.rng.random())
