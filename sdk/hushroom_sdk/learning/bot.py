"""A bot that sees what an environment's agent sees."""

from typing import Any, SupportsIndex

from hushroom_protocol import Message
from hushroom_sdk.bot import Bot
from hushroom_sdk.learning.encoding import Observation
from hushroom_sdk.learning.games import ENCODINGS


class PolicyBot(Bot):
    """Subclass this, set `game`, and write `choose`."""

    def choose(self, seen: Observation) -> SupportsIndex:
        """Return the action that you would give to the environment's `step`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, seen)")

    def act(self, request: Message) -> Any:
        encoding = self.__encoding
        encoding.read_request(request)
        while (move := encoding.take(self.choose(encoding.observe()))) is None:
            pass
        return move

    def _read_start(self, setup: Message) -> None:
        self.__encoding = ENCODINGS[setup["game"]](setup)
