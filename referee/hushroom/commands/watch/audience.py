"""Which page is sent what. A person's page gets only that seat's messages until the game ends."""

from collections.abc import Callable, Sequence
from typing import Any

from hushroom.commands.watch.server import Page
from hushroom.games.presentation import page_json

HOST = 0
_NO_SEAT = page_json({"type": "unseated"})


class Audience:
    """It keeps the game's updates, for a page that opens late or is loaded again."""

    def __init__(self, send: Callable[[Page, str], None]) -> None:
        self._send = send
        self._pages: set[Page] = set()
        self._game: dict[str, Any] | None = None
        self._humans: Sequence[int] = ()
        self._hidden = False
        self._truth: list[str] = []
        self._private: dict[int, list[str]] = {}

    def seat_of(self, page: Page) -> int | None:
        return self._humans[page.link] if page.link < len(self._humans) else None

    def add(self, page: Page) -> None:
        self._pages.add(page)
        self._catch_up(page)

    def remove(self, page: Page) -> None:
        self._pages.discard(page)

    def begin(self, game: dict[str, Any], humans: Sequence[int]) -> None:
        """`game` must hold only what every player may know."""
        self._game, self._humans, self._hidden = game, humans, bool(humans)
        self._truth, self._private = [], {seat: [] for seat in humans}
        for page in self._pages:
            self._catch_up(page)

    def truth(self, update: str) -> None:
        self._truth.append(update)
        for page in () if self._hidden else self._pages:
            self._send(page, f"[{update}]")

    def private(self, seat: int, update: str) -> None:
        self._private[seat].append(update)
        for page in self._pages:
            if self.seat_of(page) == seat:
                self._send(page, f"[{update}]")

    def end(self) -> None:
        hidden, self._hidden = self._hidden, False
        for page in self._pages if hidden else ():
            self._catch_up(page)

    def tell_host(self, **update: Any) -> None:
        """The host may be playing, so this is never about a game that is going on."""
        for page in self._pages:
            if page.link == HOST:
                self._send(page, page_json([update]))

    def _catch_up(self, page: Page) -> None:
        if self._game is None:
            return
        seat = self.seat_of(page)
        if not self._hidden:
            updates = [page_json(self._game | {"ownSeat": seat}), *self._truth]
        elif seat is None:
            updates = [_NO_SEAT]
        else:
            updates = [page_json(self._game | {"person": seat}), *self._private[seat]]
        self._send(page, f"[{','.join(updates)}]")
