"""Waits on all of a table's descriptors at once."""

import select
from collections.abc import Callable


class Poller:
    """epoll where there is one, since `poll` looks at every seat of a big room on each call."""

    def __init__(self) -> None:
        self._handlers: dict[int, Callable[[], object]] = {}
        self._epoll = select.epoll() if hasattr(select, "epoll") else None
        self._poll = self._epoll or select.poll()
        self._units_per_second = 1 if self._epoll else 1000

    def watch(self, descriptor: int, on_readable: Callable[[], object]) -> None:
        self._handlers[descriptor] = on_readable
        self._poll.register(descriptor, select.POLLIN)

    def forget(self, descriptor: int) -> None:
        if self._handlers.pop(descriptor, None):
            self._poll.unregister(descriptor)

    def run(self, seconds: float) -> bool:
        """Wait for something to read, and handle it. Returns whether there was anything."""
        events = self._poll.poll(seconds * self._units_per_second)
        for descriptor, _ in events:
            if handler := self._handlers.get(descriptor):
                handler()
        return bool(events)

    def close(self) -> None:
        if self._epoll:
            self._epoll.close()
