"""List the hands that agree with every count of right cards, and with the patterns exposed so far.

The search meets in the middle. It splits the unseen cards in two and lists subsets of each half.
Counts and pattern scores are sums over cards, so it works them out once for each subset, and then
tests a pair of subsets by adding.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Hands, Numbers

LISTED_HALF = 15
"""A half of this many cards has all its subsets listed, which a reader's has from turn 3 on."""
SAMPLED_SUBSETS = 8000
"""A bigger half has this many drawn at random."""


class Clue(NamedTuple):
    """A set of cards, as 1 in each of their rows, and how many of them the hand holds."""

    cards: Numbers
    held: int


class Evidence(NamedTuple):
    """What is known of a dealt hand, whose rows are the unseen cards and then the shown ones."""

    unseen: int
    shown: int
    clues: Sequence[Clue] = ()
    margins: Sequence[Numbers] = ()
    """For each exposure, [rival, card]: what holding the card adds to its lead over the rival."""


class Half:
    """Subsets of some of the cards, and their share of every margin."""

    def __init__(self, subsets: Numbers, margins: Numbers) -> None:
        self.subsets = subsets
        self.leads = (margins @ subsets.astype(np.float32).T).astype(np.int16)
        """[exposure and rival, subset]"""

    def unbeaten(self, mine: Numbers, other: "Half", theirs: Numbers) -> Numbers:
        """[part, mine, theirs]: whether the exposed cards lead every card of my subset."""
        parts, rows = len(mine), self.subsets.shape[1]
        held = np.flatnonzero(self.subsets.take(mine, axis=0)).reshape(*mine.shape, -1) % rows
        first_rows = np.arange(0, len(self.leads), rows).reshape(-1, 1, 1, 1)
        # One line of rivals for each exposure and each of a subset's cards, as rows of `leads`.
        rivals = (first_rows + held.transpose(2, 0, 1)).reshape(-1, *mine.shape)
        needs = -self.leads.take(rivals * len(self.subsets) + mine)[..., None]
        offers = other.leads.take(theirs, axis=1).reshape(-1, theirs.shape[1])
        passed = np.ones((*mine.shape, theirs.shape[1]), bool)
        for rival, need in zip(rivals * parts + np.arange(parts)[:, None], needs, strict=True):
            passed &= offers.take(rival, axis=0) >= need
        return passed


def hands_that_fit(
    evidence: Evidence, limit: int, rng: np.random.Generator, odds: Numbers | None = None
) -> Hands:
    """All the hands that fit, or those among a sample of about `limit` that agree with the clues.

    A sample favours each unseen card in proportion to its `odds`.
    """
    unseen, rows = evidence.unseen, evidence.unseen + evidence.shown
    odds = np.ones(unseen) if odds is None else odds
    odds = odds / odds.mean() * (13 - evidence.shown) / (rows - 13)  # for hands of about 13
    lefts, rights = (_subsets(odds, np.arange(first, unseen, 2), rows, rng) for first in (0, 1))
    rights[:, unseen:] = 1
    margins = np.reshape(evidence.margins, (-1, rows)).astype(np.float32)
    left, right = Half(lefts, margins), Half(rights, margins)

    found = [np.zeros((0, rows), bool)]
    for i, j in _matching(lefts, rights, [Clue(np.ones(rows), 13), *evidence.clues], limit):
        fits = left.unbeaten(i, right, j) & right.unbeaten(j, left, i).mT
        part, row, column = np.unravel_index(np.flatnonzero(fits), fits.shape)
        found.append(lefts.take(i[part, row], axis=0) | rights.take(j[part, column], axis=0))
    hands = np.concatenate(found)
    return hands.take(rng.permutation(len(hands)), axis=0).astype(np.float32).T


def _subsets(odds: Numbers, cards: Numbers, rows: int, rng: np.random.Generator) -> Numbers:
    """[subset, row], in a random order."""
    if len(odds) <= 2 * LISTED_HALF:
        numbers = rng.permutation(1 << len(cards)).astype("<u2")[:, None]
        holds = np.unpackbits(numbers.view(np.uint8), axis=1, count=len(cards), bitorder="little")
    else:
        holds = rng.random((SAMPLED_SUBSETS, len(cards)), np.float32) < (odds / (1 + odds))[cards]
    subsets = np.zeros((len(holds), rows), bool)
    subsets[:, cards] = holds
    return subsets


def _matching(
    lefts: Numbers, rights: Numbers, clues: Sequence[Clue], limit: int
) -> Iterator[tuple[Numbers, Numbers]]:
    """Groups of left and right subsets, where any two together give every clue's count.

    Each side is [part, subset], and only parts with the same number are to be paired.
    """
    digits = 27 ** np.arange(len(clues))  # one for each clue, as a shortfall lies in -13 to 13
    worth = digits @ np.array([clue.cards for clue in clues], int)
    has, needs = lefts @ worth, digits @ [clue.held for clue in clues] - rights @ worth
    groups = [
        (np.flatnonzero(has == key), np.flatnonzero(needs == key))
        for key in np.intersect1d(has, needs)
    ]
    # Cutting both sides into n parts tries one pair in n. Small groups get the same share.
    n = 1 + sum(len(i) * len(j) for i, j in groups) // limit
    for i, j in groups:
        height, width = max(1, len(i) // n), max(1, len(j) // n)
        if parts := round(len(i) * len(j) / (n * height * width)):
            yield np.resize(i, (parts, height)), np.resize(j, (parts, width))
