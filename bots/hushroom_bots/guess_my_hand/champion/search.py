"""List the hands that agree with the count of right cards in every earlier guess.

The search meets in the middle. It splits the unseen cards in two, lists the subsets of each half,
and pairs those whose counts add up. Here a set of cards is an integer, with a bit for each card.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Hands, Numbers

LISTED_HALF = 15
"""A half of this many cards has all its subsets listed, which holds from turn 3 on."""
SAMPLED_SUBSETS = 16_384
"""A bigger half has this many drawn at random."""
BATCH = 2048
"""Hands are yielded in batches that fit the processor's cache."""
STRIDE = 2_147_483_647
"""A prime above any number of pairs, so that stepping by it visits each pair once."""


class Clue(NamedTuple):
    """A set of cards, and how many of them the hand holds."""

    cards: int
    held: int


def hands_that_fit(
    unseen: int, shown: int, clues: Sequence[Clue], limit: int, rng: np.random.Generator
) -> Iterator[Hands]:
    """Dealt hands of 13, whose rows are the `unseen` cards and then the `shown` ones.

    It yields all of them in a scattered order, or stops at about `limit`.
    """
    clues = [Clue(-1, 13), *clues]
    half = unseen // 2
    lefts = _subsets(half, rng)
    rights = _subsets(unseen - half, rng) << half | ((1 << shown) - 1) << unseen
    has, needs = np.zeros_like(lefts), np.zeros_like(rights)
    for cards, held in clues:  # one digit in base 27 for each clue, as a need lies in -13 to 13
        has = 27 * has + np.bitwise_count(lefts & cards)
        needs = 27 * needs + held - np.bitwise_count(rights & cards)
    for left, right in _equal_pairs(has, needs, limit):
        yield _unpack(lefts[left] | rights[right], unseen + shown)


def _subsets(size: int, rng: np.random.Generator) -> Numbers:
    if size <= LISTED_HALF:
        return np.arange(1 << size)
    first, second, third = rng.integers(1 << size, size=(3, SAMPLED_SUBSETS))
    subsets: Numbers = first & (second | third)  # 3 cards in 8, close to partner's third
    return subsets


def _equal_pairs(lefts: Numbers, rights: Numbers, limit: int) -> Iterator[tuple[Numbers, Numbers]]:
    """Batches of indexes (i, j) for which lefts[i] == rights[j]."""
    left_order, right_order = np.argsort(lefts, kind="stable"), np.argsort(rights, kind="stable")
    values, left_starts, left_counts = np.unique(
        lefts[left_order], return_index=True, return_counts=True
    )
    right_starts = np.searchsorted(rights[right_order], values, "left")
    right_counts = np.searchsorted(rights[right_order], values, "right") - right_starts
    # Equal values make a rectangle of pairs. Number the pairs one rectangle after another.
    sizes = left_counts * right_counts
    ends = np.cumsum(sizes)
    total = int(ends[-1])
    for start in range(0, min(total, limit), BATCH):
        numbers = np.sort(np.arange(start, min(start + BATCH, total)) * STRIDE % total)
        group = np.searchsorted(ends, numbers, "right")
        row, column = np.divmod(ends[group] - 1 - numbers, right_counts[group])
        yield left_order[left_starts[group] + row], right_order[right_starts[group] + column]


def _unpack(sets: Numbers, cards: int) -> Hands:
    octets = sets.astype("<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=cards, bitorder="little").astype(np.float32).T
