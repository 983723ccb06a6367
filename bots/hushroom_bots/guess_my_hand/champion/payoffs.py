"""What a pattern is worth to a hand, in points, given which hands use each pattern.

Arrays here are [pattern, card]. A card is *held* by the sender, *opposed* if an opponent has it,
and otherwise the reader's own.
"""

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Numbers
from hushroom_bots.guess_my_hand.champion.recipes import Recipe


def beliefs(held: Numbers, opponents_share: Numbers) -> Numbers:
    """From the chance that the sender holds a card, to that chance if the reader lacks it."""
    belief: Numbers = held / (held + (1 - held) * opponents_share)
    return belief.clip(0.005, 0.995)


def chance_named(belief: Numbers, cut: Numbers, blur: float) -> Numbers:
    chance: Numbers = 1 / (1 + np.exp((cut - belief) / blur))
    return chance


def naming_cut(belief: Numbers, unseen: Numbers, guess_size: int, blur: float) -> Numbers:
    """For each pattern, the belief above which the reader names a card."""
    place = belief.shape[1] - round(guess_size / unseen.mean())
    cut: Numbers = np.sort(belief, axis=1)[:, place, None]
    for _ in range(2):  # Newton's method
        named = chance_named(belief, cut, blur)
        surplus = (unseen * named).sum(axis=1, keepdims=True) - guess_size
        slope = (unseen * named * (1 - named)).sum(axis=1, keepdims=True)
        cut = cut + blur * (surplus / (slope + 0.01)).clip(-2, 2)
    return cut


def payoffs(
    held: Numbers, usually_held: Numbers, opponents_share: Numbers, guess_size: int, recipe: Recipe
) -> tuple[Numbers, Numbers]:
    """What each pattern earns for each card held, and what it earns whatever the hand."""
    others = 1 - own_cards(*held.shape)
    belief = beliefs(held, opponents_share)
    unseen, usually_unseen = (
        (chance + (1 - chance) * opponents_share).clip(0.01, 0.99)
        for chance in (held, usually_held)
    )
    cut = naming_cut(belief, unseen * others, guess_size, recipe.blur)

    # A card is worth a convex function of the belief in it. The tangent there gives its payoffs.
    named = chance_named(belief, cut, recipe.blur)
    worth = belief - cut - recipe.blur * np.log(named)
    if_held = worth + (1 - belief) * named + recipe.foresight * np.log(belief)
    if_opposed = worth - belief * named + recipe.foresight * np.log(1 - belief)

    # How much lacking a card, or holding it, makes the reader expect this pattern anyway.
    waste_if_unseen = recipe.thrift * np.log(unseen / usually_unseen)
    waste_if_seen = recipe.thrift * np.log((1 - unseen) / (1 - usually_unseen))
    if_held = others * if_held - waste_if_unseen
    if_lacked = others * (
        opponents_share * (if_opposed - waste_if_unseen) - (1 - opponents_share) * waste_if_seen
    )
    return if_held - if_lacked, guess_size * cut[:, 0] + if_lacked.sum(axis=1)


def own_cards(patterns: int, cards: int) -> Numbers:
    """1 where a pattern meets the card that stands for it."""
    return np.tile(np.eye(cards), (patterns // cards, 1))
