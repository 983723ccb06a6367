"""All chance comes from one seed, by keyed hash.

Stored games are dealt again from their seed, so nothing here may ever change its results. That
rules out the `random` module, whose shuffles are not promised across Python versions.
"""

import hashlib
import secrets
import struct
from collections.abc import Sequence
from typing import TypeVar

from hushroom.games.generator import Generator

T = TypeVar("T")


def new_seed() -> str:
    return secrets.token_hex(16)


def commitment(seed: str) -> str:
    """What can be published before play: it fixes the seed and does not give it away."""
    return hashlib.sha256(seed.encode()).hexdigest()


class Chance:
    """A named source of chance. It has no state: the same name always gives the same draw."""

    def __init__(self, seed: str, *labels: str | int) -> None:
        self._key = "\0".join([seed, *map(str, labels)])

    def stream(self, *labels: str | int) -> "Chance":
        """A source that is independent of this one and of every other stream."""
        return Chance(self._key, *labels)

    def generator(self) -> Generator:
        """Whose every call gives a new draw. The same name always gives the same series."""
        return Generator(int.from_bytes(self._bytes(32), "little"))

    def below(self, bound: int) -> int:
        return int.from_bytes(self._bytes(16), "little") % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        count = len(items)
        keys = struct.unpack(f"<{count}Q", self._bytes(8 * count))
        return [items[index] for index in sorted(range(count), key=keys.__getitem__)]

    def _bytes(self, count: int) -> bytes:
        return hashlib.shake_256(self._key.encode()).digest(count)


def deal_chance(seed: str, deal: int) -> Chance:
    """What a game draws from. Every lineup that plays this deal gets the same."""
    return Chance(seed, "deal", deal)


def seat_seed(seed: str, deal: int, seat: int) -> int:
    return Chance(seed, "seat", deal, seat).below(2**32)
