"""Overhear the opponents. If they use this codebook, a card that they hint at is not partner's.

Nothing says who they are. So each hand is weighed under both possibilities, and hints that point at
our own cards soon show that they mean nothing.
"""

from math import comb

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Hands, Numbers
from hushroom_bots.guess_my_hand.champion.codebook import STEPS, Position

SAME_CODEBOOK = 0.1
"""The assumed chance that the opponents are champions. Low, so that a mistake costs little."""


def overheard_weights(position: Position, seat: int, unseen: Cards, hands: Hands) -> Numbers:
    """For each hand of partner's, how well the cards left for the opponents fit their exposures."""
    hidden = ~position.exposed
    odds = np.exp(position.log_odds[[seat - 1, seat - 3]] / STEPS)
    pull = (odds / odds[:, hidden].mean(axis=1, keepdims=True)).mean(axis=0)

    # If they are champions, a set of cards is theirs in proportion to the product of its pulls.
    logs = np.log(pull[unseen]).astype(np.float32)
    products = np.exp(logs.sum() - logs @ hands, dtype=float)
    fit = products / _mean_product(pull[hidden], size=hidden.sum() // 2)
    weights: Numbers = 1 - SAME_CODEBOOK + SAME_CODEBOOK * fit
    return weights


def _mean_product(values: Numbers, size: int) -> float:
    """Over all subsets of this size. Their sum is a coefficient of (x + a)(x + b)..."""
    return float(np.poly(-values)[size] / comb(len(values), size))
