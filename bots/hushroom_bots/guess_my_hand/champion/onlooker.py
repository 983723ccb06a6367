"""What the sender may hold, as somebody who has seen only the exposures would judge it."""

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Hands, Numbers
from hushroom_bots.guess_my_hand.champion.search import Evidence, hands_that_fit

LEAN = 0.45
"""The power of a card's odds by which the search favours it. More makes the weights too uneven."""
STEPS = 32
"""Leanings are logarithms in whole steps of 1/32, so that both partners add them up alike."""
FEWEST, MOST = 30, 30_000
"""Hands in a sample. With fewer the fit has nothing to go on, and more would only cost time."""


def likely_hands(
    evidence: Evidence,
    belief: Numbers,
    opponents_share: Numbers,
    tries: int,
    rng: np.random.Generator,
) -> Hands:
    """A sample, with a row for each unexposed card.

    Few hands drawn at random would have made the exposures. So the search leans towards the cards
    that the sender probably holds, and its finds are then drawn again, to take the leaning out.
    """
    leaning = np.rint(STEPS * LEAN * np.log(belief / (1 - belief)))
    odds = opponents_share * np.exp(leaning / STEPS)
    hands = hands_that_fit(evidence, tries, rng, odds)[: evidence.unseen]
    if hands.shape[1] < FEWEST:  # after a fault, no hand may explain the exposures
        hands = hands_that_fit(evidence._replace(margins=()), MOST, rng, odds)[: evidence.unseen]
    totals = np.cumsum(np.exp(leaning.astype(np.float32) @ hands / -STEPS, dtype=float))
    size = min(MOST, len(totals))
    picks = np.searchsorted(totals, (np.arange(size) + 0.5) / size * totals[-1])
    return hands.T.take(rng.permutation(picks), axis=0).T
