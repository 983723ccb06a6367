"""Waits on all of a table's descriptors at once."""

from collections.abc import Callable

from hushroom.systems import system


class Poller:
    def __init__(self) -> None:
        self._handlers: dict[int, Callable[[], object]] = {}
        self._poll, self._units_per_second = system.new_poll()

    def watch(self, descriptor: int, on_readable: Callable[[], object]) -> None:
        self._handlers[descriptor] = on_readable
        self._poll.register(descriptor, system.READABLE)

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
        if hasattr(self._poll, "close"):
            self._poll.close()
