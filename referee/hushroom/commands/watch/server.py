"""Carries text between the pages and the command. It listens on this machine only."""

import asyncio
import contextlib
import secrets
import threading
from collections.abc import Iterator
from itertools import count
from multiprocessing.connection import Pipe
from typing import Any, NamedTuple, Self

from tornado import httpserver, netutil, web, websocket

_LOOPBACK = "127.0.0.1"
_LONGEST_ORDER = 64 * 1024
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # the address holds the secret
    "X-Content-Type-Options": "nosniff",
}


class Page(NamedTuple):
    number: int
    link: int
    """Which of the addresses it was opened at. The first, 0, is the host's."""


class Heard(NamedTuple):
    page: Page
    text: str | None
    """None when the page opens, and empty when it closes."""


class Server:
    """It has a thread of its own, so that pages load while a bot is built."""

    def __init__(self, html: bytes) -> None:
        self.html = html
        self.heard, self._hearing = Pipe(duplex=False)
        """It is readable when `news` has something."""
        self.sockets: dict[int, _Socket] = {}
        self._secrets: list[str] = []
        self._numbers = count()
        self._listeners = netutil.bind_sockets(0, _LOOPBACK)
        self.port: int = self._listeners[0].getsockname()[1]
        self._loop = asyncio.SelectorEventLoop()  # which Tornado needs, but Windows does not choose
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.heard.close()
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self._hearing.close()

    def address(self, link: int) -> str:
        while len(self._secrets) <= link:
            self._secrets.append(secrets.token_urlsafe(16))
        return f"http://{_LOOPBACK}:{self.port}/{self._secrets[link]}/"

    def news(self) -> Iterator[Heard]:
        while self.heard.poll():
            yield self.heard.recv()

    def send(self, page: Page, text: str) -> None:
        self._loop.call_soon_threadsafe(self._write, page.number, text)

    def link_of(self, secret: str) -> int | None:
        same = (secrets.compare_digest(secret.encode(), each.encode()) for each in self._secrets)
        return next((link for link, matches in enumerate(same) if matches), None)

    def admit(self, socket: "_Socket") -> Page:
        page = Page(next(self._numbers), socket.link)
        self.sockets[page.number] = socket
        self.pass_on(Heard(page, None))
        return page

    def pass_on(self, heard: Heard) -> None:
        with contextlib.suppress(BrokenPipeError):  # the command is ending
            self._hearing.send(heard)

    def _write(self, number: int, text: str) -> None:
        with contextlib.suppress(KeyError, websocket.WebSocketClosedError):
            written = self.sockets[number].write_message(text)
            written.add_done_callback(lambda done: done.cancelled() or done.exception())

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        routes: Any = [(r"/([\w-]+)/?", _Page), (r"/([\w-]+)/socket", _Socket)]
        application = web.Application(
            routes,
            server=self,
            default_handler_class=_Guarded,
            websocket_max_message_size=_LONGEST_ORDER,
            log_function=lambda _: None,  # a log would show the secret, perhaps on a projector
        )
        server = httpserver.HTTPServer(application, max_body_size=_LONGEST_ORDER)
        server.add_sockets(self._listeners)
        await self._stop.wait()
        server.stop()


class _Guarded(web.RequestHandler):
    """Another site's page could aim at this port, under our name or under its own."""

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        self.server: Server = self.settings["server"]
        host, origin = self.request.headers.get("Host"), self.request.headers.get("Origin")
        ours = [f"{name}:{self.server.port}" for name in (_LOOPBACK, "localhost")]
        link = self.server.link_of(self.path_args[0]) if self.path_args else None
        if link is None or host not in ours or origin not in (None, f"http://{host}"):
            self.set_status(403)
            self.set_header("Content-Type", "text/plain")
            self.finish("Open the whole address that `hushroom watch` printed.\n")
        else:
            self.link = link


class _Page(_Guarded):
    def get(self, _: str) -> None:
        self.write(self.server.html)


class _Socket(_Guarded, websocket.WebSocketHandler):
    def open(self, *_: str, **__: str) -> None:
        self._page = self.server.admit(self)

    def on_message(self, message: str | bytes) -> None:
        if isinstance(message, str) and message:
            self.server.pass_on(Heard(self._page, message))

    def on_close(self) -> None:
        del self.server.sockets[self._page.number]
        self.server.pass_on(Heard(self._page, ""))
