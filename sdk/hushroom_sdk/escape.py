"""Bots for Escape. Every number is in this seat's own numbering, where it is player 1."""

from hushroom_protocol import Message
from hushroom_sdk.bot import Bot


class EscapeTurn:
    """What a player knows before it grabs."""

    __slots__ = ("_players", "forbidden", "held", "number", "others", "time_ms")

    def __init__(self, request: Message, players: int) -> None:
        self._players = players
        self.number: int = request["turn"]
        """This turn, from 1."""
        self.held: int | None = request["held"]
        """Last turn's handle, None on turn 1. After a fault it is the referee's choice."""
        self.others: list[int] = request["others"]
        """Who else was on that handle, in rising order."""
        self.forbidden: int | None = request["forbidden"]
        """The handle that the no-repeat rule forbids, if any."""
        self.time_ms: int | None = request["time_ms"]
        """The time allowed for this move, None without a clock."""

    @property
    def legal(self) -> list[int]:
        """The handles that may be grabbed, in rising order."""
        handles = list(range(1, self._players + 1))
        if self.forbidden is not None:
            del handles[self.forbidden - 1]
        return handles

    def __repr__(self) -> str:
        return (
            f"EscapeTurn(number={self.number}, held={self.held}, others={self.others}, "
            f"forbidden={self.forbidden})"
        )


class EscapeBot(Bot):
    """Subclass this and write `grab`."""

    game = "escape"

    players: int
    """How many players, and handles, the room has."""
    mode: str
    """It is "coordinated" if this program plays every seat, or else "independent"."""
    max_turns: int

    def grab(self, turn: EscapeTurn) -> int:
        """Return a handle, from 1 to `self.players`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method grab(self, turn)")

    def act(self, request: Message) -> int:
        return self.grab(EscapeTurn(request, self.players))

    def _read_start(self, setup: Message) -> None:
        self.players = setup["players"]
        self.mode = setup["mode"]
        self.max_turns = setup["max_turns"]
