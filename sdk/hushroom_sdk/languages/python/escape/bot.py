"""Find a handle to be alone on, and go home to it on every odd turn."""

from hushroom_sdk import EscapeBot, EscapeTurn


class MyBot(EscapeBot):
    def start(self) -> None:
        self.home: int | None = None

    def grab(self, turn: EscapeTurn) -> int:
        odd = turn.number % 2 == 1
        if not odd and self.home is None and not turn.others:
            self.home = turn.held
        if odd and self.home is not None and self.home != turn.forbidden:
            return self.home
        # Keep off home in between, or a visitor could make it forbidden.
        return self.rng.choice([handle for handle in turn.legal if handle != self.home])


if __name__ == "__main__":
    MyBot.run()
