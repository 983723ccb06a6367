"""One seat's messages as arrays, and its actions as moves, for training and for play alike."""

import operator
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from hushroom_protocol import Message

Observation = dict[str, NDArray[Any]]
"""`observation` holds numbers from 0 to 1, and `action_mask` holds 1 for each legal action."""


class Encoding(ABC):
    """One seat in one game. It is given only that seat's messages, so it can show nothing else."""

    simultaneous: ClassVar[bool] = False
    """Whether all the seats are always asked at once, each for a single action."""

    def __init__(self, features: int, actions: int) -> None:
        self.features = np.zeros(features, np.float32)
        self.mask = np.zeros(actions, np.int8)
        self.score: float = 0
        """As much of its score as the seat has been told."""

    def observe(self) -> Observation:
        return {"observation": self.features.copy(), "action_mask": self.mask.copy()}

    def take(self, action: Any) -> Any:
        """The move, or None if that needs more actions. Only the referee judges if it is legal."""
        try:
            index = operator.index(action)
        except TypeError:
            index = -1
        if not 0 <= index < len(self.mask):
            raise ValueError(
                f"An action is a whole number from 0 to {len(self.mask) - 1}, not {action!r}."
            )
        if (move := self._move(index)) is not None:
            self.mask.fill(0)
        return move

    @abstractmethod
    def read_request(self, request: Message) -> None: ...

    def read_end(self, end: Message) -> None:
        if end["score"] is not None:
            self.score = end["score"]

    @abstractmethod
    def _move(self, action: int) -> Any: ...
