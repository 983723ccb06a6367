"""An ordinary generator, whose every call gives a new draw.

Stored games are dealt again from their seed, so nothing here may ever change its results. Of the
`random` module only `random()` is promised across Python versions, so all else is built on that.
"""

import math
import random
from collections.abc import Iterable, MutableSequence, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
_STEPS = 2**53  # the values that `random()` can give
_NORMAL_WIDTH = math.sqrt(8 / math.e)


class Generator:
    """Its methods mean what those of `random.Random` do. `Chance.generator` makes one."""

    def __init__(self, seed: int) -> None:
        self._source = random.Random(seed)

    def random(self) -> float:
        return self._source.random()

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def randint(self, a: int, b: int) -> int:
        """From `a` to `b`, both included."""
        if b < a:
            raise ValueError(f"there is no whole number from {a} to {b}")
        count, drawn, span = int(b - a + 1), 0, 1
        while span < count << 64:  # so that the remainder favours no number
            drawn, span = drawn * _STEPS + int(self.random() * _STEPS), span * _STEPS
        return a + drawn % count

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # A ratio of uniforms is plain arithmetic, so it is the same with any machine's logarithm.
        while True:
            height = 1 - self.random()
            normal = _NORMAL_WIDTH * (self.random() - 0.5) / height
            if normal * normal <= -4 * math.log(height):
                return mu + sigma * normal

    def choice(self, items: Sequence[T]) -> T:
        if not len(items):
            raise IndexError("cannot choose from an empty sequence")
        return items[self.randint(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for place, item in enumerate(self.sample(items, len(items))):
            items[place] = item

    def sample(self, items: Iterable[T], k: int) -> list[T]:
        if isinstance(items, set | frozenset):
            raise TypeError("a set has another order in every process: sort it first")
        rest = [*(items.copy() if hasattr(items, "copy") else items)]  # an array's rows are views
        if not 0 <= k <= len(rest):
            raise ValueError(f"cannot sample {k} of {len(rest)} items")
        for place in range(k):
            other = self.randint(place, len(rest) - 1)
            rest[place], rest[other] = rest[other], rest[place]
        return rest[:k]
