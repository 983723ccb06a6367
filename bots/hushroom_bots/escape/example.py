"""Find a handle to be alone on, and go back to it on every odd turn.

Staying put fails in a big room, because any visitor forces the owner off. Going home only on odd
turns means that the no-repeat rule never keeps a player from its home.
"""

from hushroom_sdk import EscapeBot, EscapeTurn

CHANCE_TO_YIELD = 0.5  # if two players claim one home, one of them must leave in the end


class Homebody(EscapeBot):
    def start(self) -> None:
        self.home: int | None = None
        self.rivals: set[int] = set()

    def grab(self, turn: EscapeTurn) -> int:
        if turn.number % 2 == 0:
            self.review_home(turn)
        elif self.home is not None and self.home != turn.forbidden:
            return self.home
        return self.rng.choice([h for h in turn.legal if h != self.home] or turn.legal)

    def review_home(self, turn: EscapeTurn) -> None:
        if not turn.others:
            self.home = turn.held
        elif self.rivals.intersection(turn.others) and self.rng.random() < CHANCE_TO_YIELD:
            self.home = None  # the same face twice running lives here too
        self.rivals = set(turn.others)


if __name__ == "__main__":
    Homebody.run()
