"""The time and resources that every seat is allowed."""

from dataclasses import dataclass

from hushroom.games.settings import setting

THREADS_PER_PROCESS = 8
MEGABYTE = 1024 * 1024
FREE_US_PER_MOVE = 10_000
"""Of the game's time. So a quick bot never runs out, however long its game is."""
_GAME_MOVES = 60
_DAY = 86_400


@dataclass(frozen=True)
class Conditions:
    move_time: float = setting(1.0, "seconds for each move", 0.001, _DAY)
    time_bank: float = setting(0.0, "seconds a game for moves that run over", 0, _DAY)
    setup_time: float = setting(2.0, "extra seconds for a game's first move", 0, _DAY)
    game_time: float | None = setting(
        None, "seconds for all of a seat's moves in a game (default: 60, or more)", 0.01, _DAY
    )
    startup_time: float = setting(10.0, "seconds from launch to hello", 0.01, _DAY)
    out_of_turn_time: float = setting(5.0, "processor seconds a game between moves", 0.01, _DAY)
    max_timeouts: int = setting(3, "timeouts in a row that end a seat", 1, _DAY)
    memory_mb: int = setting(1024, "memory for all of a seat's processes", 16, 2**20)
    max_processes: int = setting(32, "processes a seat, and 8 times as many threads", 1, 4096)
    scratch_mb: int = setting(64, "files that a seat may write", 1, 2**20)
    output_mb: int = setting(10, "what a seat may print in one game", 1, 2**20)

    @property
    def game_seconds(self) -> float:
        """A long move time or a time bank raises the default, or it would take them back."""
        return self.game_time or _GAME_MOVES * max(1, self.move_time) + self.time_bank


class Allowance:
    """One seat's time in one game."""

    __slots__ = ("_bank_us", "_free_us", "_move_us", "move_ms", "next_ms")

    def __init__(self, conditions: Conditions, *, clocked: bool = True) -> None:
        self._move_us = round(conditions.move_time * 1e6)
        self._free_us = self._move_us + round(conditions.setup_time * 1e6)
        self._bank_us = round(conditions.time_bank * 1e6)
        self.move_ms = self._move_us // 1000 if clocked else None
        self.next_ms = (self._free_us + self._bank_us) // 1000 if clocked else None

    def spend(self, microseconds: int) -> None:
        if self.next_ms is None:
            return
        if microseconds > self._free_us:
            self._bank_us = max(0, self._bank_us - (microseconds - self._free_us))
        self._free_us = self._move_us
        self.next_ms = (self._move_us + self._bank_us) // 1000
