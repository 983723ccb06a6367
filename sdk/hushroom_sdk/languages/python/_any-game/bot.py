"""It has the referee make every move. README.md shows the messages, and a legal move."""

from hushroom_sdk import SUBSTITUTE, Bot


class MyBot(Bot):
    game = "GAME_NAME"

    def start(self) -> None:
        """Each game gets a new MyBot. `self.setup` is the `start` message, as a dict."""

    def act(self, request: dict[str, object]) -> object:
        # Return your own move here. Draw all chance from `self.rng`.
        return SUBSTITUTE


if __name__ == "__main__":
    MyBot.run()
