"""Choose a guess that scores well now, and whose count of right cards will teach the most."""

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers

POINTS_PER_BIT = {1: 0.5, 2: 0.5, 3: 0.45, 4: 0.28, 5: 0.05}
"""By turn, what a bit learnt from the count is worth in later points."""
MOST_SWAPS = 4


def best_guess(hands: Hands, weights: Numbers, turn: int) -> Cards:
    """The rows of the likeliest cards, after any swaps that are worth their cost."""
    chances = (weights / weights.sum()).astype(np.float32)
    likely = hands @ chances
    named, spare = np.split(np.argsort(-likely, kind="stable"), [13 - turn])
    for _ in range(MOST_SWAPS if turn in POINTS_PER_BIT else 0):
        points = likely[spare] - likely[named, None]
        gain = points + POINTS_PER_BIT[turn] * _bits_gained(hands[named], hands[spare], chances)
        out, into = np.unravel_index(gain.argmax(), gain.shape)
        if gain[out, into] < 1e-4:  # no more than rounding
            break
        named[out], spare[into] = spare[into], named[out]
    return named


def _bits_gained(named: Hands, spare: Hands, chances: Numbers) -> Numbers:
    """[named card, spare card]: how much swapping the two raises the entropy of the count."""
    counts = named.sum(axis=0).astype(int)
    before = np.bincount(counts, chances)
    after = np.zeros((len(before) + 2, len(named), len(spare)))  # by the new count, plus 1
    for count in np.flatnonzero(before):
        group = counts == count
        out, into = named[:, group] * chances[group], spare[:, group]
        both = out @ into.T
        falls, rises = out.sum(axis=1)[:, None] - both, into @ chances[group] - both
        after[count : count + 3] += falls, before[count] - falls - rises, rises
    return entropy(after) - entropy(before)


def entropy(chances: Numbers) -> Numbers:
    """In bits, along the first axis."""
    bits: Numbers = -(chances * np.log2(np.maximum(chances, 1e-12))).sum(axis=0)
    return bits
