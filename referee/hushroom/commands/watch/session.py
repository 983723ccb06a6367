"""One game after another, as the host's page asks for them."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from hushroom.commands.play import PlayOptions
from hushroom.commands.progress import own_lines
from hushroom.commands.watch.audience import HOST, Audience
from hushroom.commands.watch.dealer import Deal, Dealer
from hushroom.commands.watch.offer import Side
from hushroom.commands.watch.server import Page, Server
from hushroom.errors import HushroomError
from hushroom.games.presentation import page_json
from hushroom.games.registry import find_game
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import Played
from hushroom.running.live import PlayOn
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool
from hushroom.seats.human import Moved
from hushroom.text import printable

_MOST_OUTPUT = 2_000_000  # characters a game


class _DealOrder(BaseModel):
    type: Literal["deal"]
    sides: list[Side] | None = None
    settings: dict[str, str] | None = None
    same: bool = False


class _PlayOrder(BaseModel):
    type: Literal["play"]
    game: int
    position: int


class _MoveOrder(BaseModel):
    type: Literal["move"]
    game: int
    id: int
    move: Any


_Order = _DealOrder | _PlayOrder | _MoveOrder
_ORDERS: TypeAdapter[_Order] = TypeAdapter(Annotated[_Order, Field(discriminator="type")])


class _DealtAgain(Exception):
    """Ends the wait for a game that nobody wants any more."""


class Session:
    def __init__(
        self,
        server: Server,
        dealer: Dealer,
        workspace: Workspace,
        options: PlayOptions,
        observer: Observer,
    ) -> None:
        self._server, self._dealer, self._workspace = server, dealer, workspace
        self._options, self._observer = options, observer
        self._audience = Audience(server.send)
        self._next: Deal | None = None
        self._pool: LocalPool | None = None
        self._games = 0

    def run(
        self,
        first: Deal | None,
        dealt: Callable[[Deal], None],
        finished: Callable[[Deal, Played], None],
    ) -> None:
        """Until the command is interrupted."""
        self._next = first
        while True:
            while self._next is None:
                self._server.heard.poll(None)
                self._attend()
            deal, self._next = self._next, None
            dealt(deal)
            if played := self._play(deal):
                finished(deal, played)
                self._audience.end()

    def _play(self, deal: Deal) -> Played | None:
        """Each game has a worker of its own, so that ending one is sure to end its bots."""
        self._games += 1
        relay = _Relay(deal, self._games, self._audience, self._options, self._observer)
        try:
            with LocalPool(self._workspace, 1, relay.hear) as self._pool:
                self._pool.submit(0, deal.job)
                played: Played = self._pool.next_done(self._pulse, [self._server.heard])[1]
                return played
        except _DealtAgain:
            return None
        except HushroomError as error:
            self._observer.note(str(error))
            self._audience.truth(page_json({"type": "stopped", "text": printable(str(error))}))
            self._audience.end()
            return None
        finally:
            self._pool = None

    def _pulse(self) -> None:
        self._attend()
        if self._next:
            raise _DealtAgain

    def _attend(self) -> None:
        for page, text in self._server.news():
            if text is None:
                if page.link == HOST:
                    self._server.send(page, page_json([self._form()]))
                self._audience.add(page)
            elif not text:
                self._audience.remove(page)
            else:
                self._obey(page, text)

    def _obey(self, page: Page, text: str) -> None:
        try:
            order = _ORDERS.validate_json(text)
        except ValidationError:
            return  # no page of ours sends it
        if isinstance(order, _DealOrder):
            if page.link == HOST:
                self._deal(order)
        elif self._pool and order.game == self._games:
            if isinstance(order, _PlayOrder):
                self._pool.pass_on(PlayOn(order.position))
            elif (seat := self._audience.seat_of(page)) is not None:
                self._pool.pass_on(Moved(seat, order.id, order.move))

    def _deal(self, order: _DealOrder) -> None:
        try:
            self._next = self._dealer.deal(order.sides, order.settings, same=order.same)
        except HushroomError as error:
            self._audience.tell_host(type="problem", text=printable(str(error)))
        else:
            self._audience.tell_host(**self._form())

    def _form(self) -> dict[str, Any]:
        return {"type": "form", "waiting": not (self._games or self._next), **self._dealer.form()}


class _Relay:
    """Takes a worker's news of one game to the audience."""

    def __init__(
        self, deal: Deal, number: int, audience: Audience, options: PlayOptions, observer: Observer
    ) -> None:
        self._job, self._number = deal.job, number
        self._audience, self._options, self._observer = audience, options, observer
        self._seats = {label: seat for seat, label in enumerate(deal.job.batch.seating().labels)}
        self._begun = False
        self._begin()

    def hear(self, _: Hashable, kind: str, label: str, text: str) -> None:
        if kind == "truth":
            self._step += 1
            self._audience.truth(text)
        elif kind == "private":
            self._audience.private(int(label), text)
        elif kind == "output":
            self._print(self._seats[label.partition(": ")[2]], text)  # after its deal and turn
        elif kind in ("notice", "status"):
            self._audience.truth(page_json({"type": "status", "text": printable(text)}))
            if kind == "notice":
                self._observer.note(text)
        elif kind == "begun":
            if self._begun:  # by a worker that died, and whose successor starts over
                self._begin()
            self._begun = True

    def _begin(self) -> None:
        self._step = 0
        self._room = float("inf") if self._options.verbose else _MOST_OUTPUT
        setup, deal = self._job.batch.setup, self._job.batch.deals[0]
        seats = range(len(setup.lineup.sides))
        game = {
            "type": "game",
            "number": self._number,
            "deal": deal,
            "more": deal < self._options.games,
            "teams": setup.lineup.teams,
            "sides": setup.lineup.sides,
            "seatNames": [*map(find_game(setup.game).seat_name, seats)],
        }
        self._audience.begin(game, self._job.humans)

    def _print(self, seat: int, text: str) -> None:
        if self._room < 0 or not (lines := own_lines(text)):
            return
        self._room -= len(text) + 100
        if self._room < 0:
            lines = ["No more output is shown in this game. Add --verbose to see it."]
        shown = printable("\n".join(lines))
        update = {"type": "output", "seat": seat, "step": self._step, "text": shown}
        self._audience.truth(page_json(update))
