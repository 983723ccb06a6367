"""Find a handle to be alone on, and go home to it on every odd turn."""

from collections import deque

from hushroom_sdk import EscapeBot, EscapeTurn


class MyBot(EscapeBot):
    def start(self) -> None:
        self.home: int | None = None
        # A handle that was crowded on an odd turn may be somebody's home.
        self.crowded: deque[int | None] = deque(maxlen=self.parameters.get("memory", 0))

    def grab(self, turn: EscapeTurn) -> int:
        odd = turn.number % 2 == 1
        if not odd and turn.others:
            self.crowded.append(turn.held)
        elif not odd and self.home is None:
            self.home = turn.held
        if odd and self.home is not None and self.home != turn.forbidden:
            return self.home
        # Keep off home in between, or a visitor could make it forbidden.
        handles = [handle for handle in turn.legal if handle != self.home]
        untried = [handle for handle in handles if not (odd and handle in self.crowded)]
        return self.rng.choice(untried or handles)


if __name__ == "__main__":
    MyBot.run()
