"""The function behind `hushroom watch`."""

import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from hushroom.commands.course import Course
from hushroom.commands.friendly import open_new_store
from hushroom.commands.play import PlayOptions, external_of
from hushroom.commands.progress import Display
from hushroom.commands.settings import Flags, read_flags
from hushroom.commands.terminal import print_json, say
from hushroom.commands.watch.audience import HOST
from hushroom.commands.watch.dealer import Deal, Dealer
from hushroom.commands.watch.keeper import Keeper
from hushroom.commands.watch.offer import Offer
from hushroom.commands.watch.server import Server
from hushroom.commands.watch.session import Session
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import InputError
from hushroom.games.settings import setting
from hushroom.match.record import Played
from hushroom.report.viewer import live_page
from hushroom.results.narration import result_line
from hushroom.running.schedule import MOST_GAMES
from hushroom.text import one_line


@dataclass(frozen=True)
class WatchOptions(PlayOptions):
    games: int = setting(1, "how many deals the play button runs through", 1, MOST_GAMES)
    out: str | None = setting(None, "keep the games that reach their end in this new file")
    in_process: bool = setting(False, "only for `play`: here bots always have their own processes")
    quiet: bool = setting(False, "don't show what bots print")
    verbose: bool = setting(False, "show all of it, however much there is")
    browser: bool = setting(True, "open the page, as well as print its address")


def watch(game: str | None, bots: Sequence[str], flags: Flags, *, as_json: bool) -> None:
    """It returns at Ctrl-C."""
    course = Course(game, bots, flags)
    rules, flags = course.game, course.flags(len(bots))
    options = read_flags(flags, WatchOptions, rules.play_settings).options
    if options.in_process:
        raise InputError("`watch` gives every bot a process of its own. Leave out --in-process.")
    out, display = Path(options.out) if options.out else None, Display(bar=False)
    private = [path for path in map(Path, bots) if path.is_dir()] + ([out.parent] if out else [])
    with ExitStack() as stack:
        store = stack.enter_context(open_new_store(out))
        workspace = stack.enter_context(open_workspace_for(options.sandbox, display, private))
        offer = Offer(rules, workspace, bots)
        external = external_of(offer.names, options, flags)
        dealer = Dealer(rules, offer, flags, options, external)
        first = None if offer.has_class else dealer.deal()
        keeper = Keeper(store, rules, external_clock=external.clocked)
        server = stack.enter_context(Server(live_page(rules)))
        terminal = _Terminal(server, as_json=as_json)

        def finished(deal: Deal, played: Played) -> None:
            if out:
                keeper.keep(deal, played)
            terminal.result(deal, played)

        with suppress(KeyboardInterrupt):
            terminal.welcome(first)
            if options.browser:  # in a thread, since some browsers are waited for
                address = (server.address(HOST),)
                threading.Thread(target=webbrowser.open, args=address, daemon=True).start()
            session = Session(server, dealer, workspace, options, display)
            session.run(first, terminal.seats, finished)
    # Only now, since it gives away every deal.
    say(f"To play the same deals again, add --seed {dealer.seed}", "dim", stderr=True)


class _Terminal:
    """Only here are other people's links shown: on the host's page, one would open their hand."""

    def __init__(self, server: Server, *, as_json: bool) -> None:
        self._server, self._as_json = server, as_json
        self._links: dict[str, str] = {}

    def welcome(self, first: Deal | None) -> None:
        self._links = self._links_of(first) if first else {}
        self._print(f"Open {self._server.address(HOST)} and press Ctrl-C here to stop.")

    def seats(self, deal: Deal) -> None:
        if (links := self._links_of(deal)) != self._links:
            self._links = links
            self._print()

    def result(self, deal: Deal, played: Played) -> None:
        [game], lineup = played.games, deal.job.batch.setup.lineup
        line = f"deal {game.deal} {result_line(lineup, game.outcome, game.scores)}"
        say(line, stderr=self._as_json)

    def _links_of(self, deal: Deal) -> dict[str, str]:
        label, address = deal.job.batch.setup.label, self._server.address
        return {label(seat): address(link) for link, seat in enumerate(deal.job.humans)}

    def _print(self, *lines: str) -> None:
        if self._as_json:
            print_json({"address": self._server.address(HOST), "humans": self._links})
        else:
            links = [f"{one_line(label)} plays at {link}" for label, link in self._links.items()]
            for line in [*lines, *(links if len(links) > 1 else ())]:
                say(line)
        print(end="", flush=True)
