"""It knows no rules, so it has the referee make every move: the game's own substitute."""

from typing import Any

from hushroom_sdk import SUBSTITUTE, Bot
from hushroom_sdk.session import ANY_GAME


class RandomPlayer(Bot):
    game = ANY_GAME

    def act(self, request: dict[str, Any]) -> Any:
        return SUBSTITUTE


if __name__ == "__main__":
    RandomPlayer.run()
