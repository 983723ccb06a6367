"""The bot to beat at Escape. docs/champion-escape.md explains its three strategies."""

from typing import Protocol

from hushroom_sdk import EscapeBot, EscapeTurn

SMALLEST_RELAY_ROOM = 50  # where the two co-ordinated strategies measure the same


class Strategy(Protocol):
    def grab(self, turn: EscapeTurn) -> int: ...


class Champion(EscapeBot):
    strategy: Strategy

    def start(self) -> None:
        # A game needs only one strategy, and a thousand seats may be starting at once.
        if self.mode == "independent" or self.players < 3:
            from hushroom_bots.escape.champion.guest import Guest

            self.strategy = Guest(self.players, self.rng)
        elif self.players < SMALLEST_RELAY_ROOM:
            from hushroom_bots.escape.champion.two_seatings import TwoSeatings

            self.strategy = TwoSeatings(self.players, self.rng)
        else:
            from hushroom_bots.escape.champion.relay import Relay
            from hushroom_bots.escape.champion.timetable import plan_for

            self.strategy = Relay(self.players, self.rng, plan_for(self.players))

    def grab(self, turn: EscapeTurn) -> int:
        return self.strategy.grab(turn)
