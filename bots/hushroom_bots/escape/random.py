"""The course's random player: any handle but its last one, even after being alone."""

from hushroom_sdk import EscapeBot, EscapeTurn


class RandomPlayer(EscapeBot):
    def grab(self, turn: EscapeTurn) -> int:
        if turn.held is None:
            return self.rng.randint(1, self.players)
        handle = self.rng.randint(1, self.players - 1)
        return handle + 1 if handle >= turn.held else handle


if __name__ == "__main__":
    RandomPlayer.run()
