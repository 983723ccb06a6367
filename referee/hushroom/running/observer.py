"""How long work tells the user what is going on."""

from collections.abc import Hashable

from hushroom.seats.table import News


class Observer:
    """This one hears everything and shows nothing."""

    def note(self, text: str) -> None:
        """Something that the user should read."""

    def status(self, text: str) -> None:
        """What is being done now."""

    def expect(self, games: int) -> None:
        """This many more games are to be played."""

    def finished(self, key: Hashable, games: int) -> None:
        """A batch is done."""

    def hear(self, key: Hashable, kind: News, label: str, text: str) -> None:
        """News from a running job."""
