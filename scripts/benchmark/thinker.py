"""A bot that thinks for 8 ms a game, as the average bot of a real class does."""

import time

from hushroom_sdk import CardTurn, GuessMyHandBot

_SECONDS_A_MOVE = 0.008 / 24


def think() -> None:
    until = time.thread_time() + _SECONDS_A_MOVE
    while time.thread_time() < until:
        pass


class Thinker(GuessMyHandBot):
    def expose(self, turn: CardTurn) -> str:
        think()
        return self.rng.choice(turn.hand)

    def guess(self, turn: CardTurn) -> list[str]:
        think()
        return self.rng.sample(turn.unseen, turn.guess_size)


if __name__ == "__main__":
    Thinker.run()
