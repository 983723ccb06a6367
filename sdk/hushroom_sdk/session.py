"""A bot's side of the protocol, with no I/O: messages in, replies out."""

import os
import random
import sys
from collections.abc import Iterable

from hushroom_protocol import Message, messages
from hushroom_sdk.bot import SUBSTITUTE, Bot, Result

ANY_GAME = "*"
_MAX_ERROR_LENGTH = 500


class Session:
    """Plays one seat's games. With `forgiving` off, a bot's exceptions reach the caller."""

    def __init__(
        self,
        bot_classes: Iterable[type[Bot]],
        *,
        forgiving: bool = True,
        seeds_globals: bool = True,
    ) -> None:
        self._classes = {bot_class.game: bot_class for bot_class in bot_classes}
        self._forgiving, self._seeds_globals = forgiving, seeds_globals
        self._start_error: str | None = None
        self.bot: Bot | None = None

    def handle(self, message: Message) -> Message | None:
        """Return the reply to one of the referee's messages, if it needs one."""
        kind = message["type"]
        try:
            if kind == "act":
                return self._act(message)
            if kind == "start":
                self._start(message)
            elif kind == "end" and self.bot is not None:
                self.bot._read_end(message)
                self.bot.end(Result(message["outcome"], message["score"]))
            elif kind == "fault":
                print(f"hushroom: {message['kind']}: {message['message']}", file=sys.stderr)
        except Exception as error:
            if not self._forgiving or type(error).__name__ == "BdbQuit":
                raise
            summary = _report(error)
            if kind == "act":
                return messages.give_up(message["id"], summary)
            if kind == "start":
                self._start_error = summary
        return None

    def _start(self, message: Message) -> None:
        bot_class = self._classes.get(message["game"]) or self._classes.get(ANY_GAME)
        if bot_class is None:
            plays = " and ".join(self._classes)
            raise SystemExit(f"This bot plays {plays}, but the referee started {message['game']}.")
        if self._seeds_globals:
            seed_global_generators(message["seed"])
        self._start_error = None
        self.bot = bot_class._seated(message)
        bot_class.__init__(self.bot)
        self.bot.start()

    def _act(self, request: Message) -> Message:
        if self._start_error is not None or self.bot is None:
            return messages.give_up(request["id"], f"it failed to start: {self._start_error}")
        choice = self.bot.act(request)
        if choice is SUBSTITUTE:
            return messages.substitute(request["id"])
        if choice is None:
            return messages.give_up(
                request["id"], f"{request['ask']}() returned None: is a `return` missing?"
            )
        return messages.move(request["id"], choice)


def seed_global_generators(seed: int) -> None:
    random.seed(seed + 2**32)  # not the sequence that `self.rng` gives
    numpy = sys.modules.get("numpy")
    if numpy is not None and hasattr(numpy, "ndarray"):  # or it is the bot's own numpy.py
        numpy.random.seed(seed)


def _report(error: Exception) -> str:
    """Print the traceback for the bot's author, and return one line for the referee."""
    import traceback  # slow to import, and most processes never need it

    traceback.print_exception(error)
    places = traceback.extract_tb(error.__traceback__)
    prefixes = (sys.prefix, sys.base_prefix)
    folders = (os.path.join(prefix, name, "") for prefix in prefixes for name in ("lib", "Lib"))
    libraries = (*folders, os.path.dirname(__file__), "<")
    # The author's own line says more than the library's that it called.
    place = [places[-1], *(each for each in places if not each.filename.startswith(libraries))][-1]
    file_name = os.path.basename(place.filename)
    return f"{type(error).__name__}: {error}"[:_MAX_ERROR_LENGTH] + (
        f" ({file_name}, line {place.lineno})"
    )
