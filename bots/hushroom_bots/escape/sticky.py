"""Sparring bot: stays wherever it is alone, and usually comes back when pushed off."""

from hushroom_sdk import EscapeBot, EscapeTurn

CHANCE_TO_GIVE_UP = 0.2


class Sticky(EscapeBot):
    home: int | None = None

    def grab(self, turn: EscapeTurn) -> int:
        if not turn.others:
            self.home = turn.held
        elif turn.held == self.home and self.rng.random() < CHANCE_TO_GIVE_UP:
            self.home = None
        if self.home is None or self.home == turn.forbidden:
            return self.rng.choice(turn.legal)
        return self.home


if __name__ == "__main__":
    Sticky.run()
