"""Fit patterns to the hands that the sender may hold, by Lloyd's algorithm.

Let every hand pick its best pattern, reshape each pattern to suit the hands that picked it, repeat.
"""

from typing import NamedTuple

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Hands, Numbers
from hushroom_bots.guess_my_hand.champion.payoffs import beliefs, own_cards, payoffs
from hushroom_bots.guess_my_hand.champion.recipes import Recipe

UNITS = 200
"""Scores are whole numbers, this many to a point, so both partners add them up alike."""
BIGGEST = 1200
"""Thirteen differences between scores of this size fit in 16 bits."""
MUST_HOLD = 2**16
"""Outweighs any score, so that a hand picks only among its own cards' patterns."""
SMOOTHING = 4
"""Each pattern is credited with this many typical hands, in case few picked it."""
BATCH = 3000
"""Hands in a round."""
LONGEST_MEMORY = 6
"""The fit ends by averaging this many rounds. It starts with 1, as noise escapes poor optima."""
BONUS_STEP = 0.2
"""How far each round moves the bonus that evens out the use of the patterns."""


class Fit(NamedTuple):
    scores: Numbers
    """[pattern, exposed, other]: what holding the other card adds."""
    beliefs: Numbers
    """[exposed, other]: the chance that the sender holds the other card, if the reader does not."""


def fit(hands: Hands, opponents_share: Numbers, recipe: Recipe, rng: np.random.Generator) -> Fit:
    cards, size = len(hands), int(hands[:, 0].sum())
    batches = np.array_split(hands.T, 1 + hands.shape[1] // BATCH)
    usual = batches[0].mean(axis=0, dtype=float).clip(0.005, 0.995)
    own = own_cards(recipe.patterns * cards, cards)
    scores = _first_scores(usual, recipe.patterns, rng)
    tally, bonus = np.zeros_like(own), np.zeros(len(own))
    for number in range(recipe.rounds):
        fresh = _tally(batches[number % len(batches)], _whole(scores) + MUST_HOLD * own)
        freshness = LONGEST_MEMORY ** -((number / recipe.rounds) ** 2)
        tally = (1 - freshness) * tally + fresh
        held = _chances(tally, own, usual)
        per_card, base = payoffs(held, usual, opponents_share, size - 1, recipe)
        rarity = -np.log((fresh * own).sum(axis=1) + SMOOTHING)
        bonus += BONUS_STEP * (rarity - rarity.mean() - bonus / recipe.evenness)
        scores = _centred(per_card, base + bonus, size)
    by_card = tally.reshape(-1, cards, cards).sum(axis=0)
    held = _chances(by_card, own[:cards], usual)
    return Fit(_whole(scores).reshape(-1, cards, cards), beliefs(held, opponents_share))


def _first_scores(usual: Numbers, patterns: int, rng: np.random.Generator) -> Numbers:
    """Random patterns. If a likes b then b dislikes a, which spreads out each hand's scores."""
    noise = rng.random((patterns, len(usual), len(usual)))
    scores: Numbers = np.vstack(np.sign(noise - noise.mT) * np.sqrt(usual * (1 - usual)))
    head_start = scores @ usual + 3 * np.tile(usual, patterns)  # often held means often picked
    scores -= own_cards(*scores.shape) * head_start[:, None]
    return scores


def _centred(per_card: Numbers, base: Numbers, hand_size: int) -> Numbers:
    """Small scores that rank the patterns the same way. The base goes on the pattern's own card."""
    mean = per_card.mean(axis=1)
    base = base + hand_size * mean
    scores: Numbers = per_card - mean[:, None]
    scores += own_cards(*scores.shape) * (base - base.mean())[:, None]
    return scores


def _whole(scores: Numbers) -> Numbers:
    whole: Numbers = np.rint(UNITS * scores).clip(-BIGGEST, BIGGEST)
    return whole


def _tally(batch: Numbers, scores: Numbers) -> Numbers:
    """[pattern, card]: of the hands that pick the pattern, how many hold the card."""
    picks = (batch @ scores.T.astype(np.float32)).argmax(axis=1)
    tally: Numbers = np.eye(len(scores), dtype=np.float32).take(picks, axis=0).T @ batch
    return tally


def _chances(tally: Numbers, own: Numbers, usual: Numbers) -> Numbers:
    """[pattern, card]: the chance that a hand which picks the pattern holds the card."""
    uses = (tally * own).sum(axis=1, keepdims=True)
    chances: Numbers = np.maximum(own, (tally + SMOOTHING * usual) / (uses + SMOOTHING))
    return chances
