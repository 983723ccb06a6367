"""What each of a partnership's exposures means.

It all follows from public facts and fixed seeds, so both partners work out the same codebook.
"""

import numpy as np

from hushroom_bots.guess_my_hand.champion.arrays import Cards, Numbers
from hushroom_bots.guess_my_hand.champion.fitting import fit
from hushroom_bots.guess_my_hand.champion.onlooker import likely_hands
from hushroom_bots.guess_my_hand.champion.recipes import RECIPES
from hushroom_bots.guess_my_hand.champion.rules import Lottery, Patterns, Rule
from hushroom_bots.guess_my_hand.champion.search import Evidence

DECK = np.arange(52)


class Codebook:
    """Places count all four seats' exposures from 0, so partner's last is 2 places back."""

    def __init__(self) -> None:
        self.history: list[int] = []
        self._rules: dict[int, Rule] = {}
        self._beliefs: dict[int, Numbers] = {}

    def rule(self, place: int) -> Rule:
        """How the exposure at this place is chosen."""
        if place not in self._rules:
            self._rules[place] = self._make_rule(place)
        return self._rules[place]

    def evidence(self, place: int, unseen: Cards) -> Evidence:
        """What a seat's exposures before this place say about its hand."""
        earlier = range(place % 4, place, 4)
        rows = np.array([*unseen, *(self.history[each] for each in earlier)])
        margins = [
            rule.margins(self.history[each], rows)
            for each in earlier
            if isinstance(rule := self.rule(each), Patterns) and len(rule.scores) == 1
        ]
        return Evidence(len(unseen), len(earlier), (), margins)

    def belief_after(self, place: int) -> Numbers:
        """[card]: the chance that this place's seat holds it, if its partner does not."""
        if place < 0:
            return np.full(52, 13 / 39)
        if isinstance(self.rule(place), Lottery):  # which says too little about any one card
            return self.belief_after(place - 4)
        belief: Numbers = self._beliefs[place][self.history[place]]
        return belief

    def _make_rule(self, place: int) -> Rule:
        turn, unexposed = place // 4, np.setdiff1d(DECK, self.history[:place])
        belief = self.belief_after(place - 4)
        if turn >= len(RECIPES):
            return Lottery(belief, unexposed, turn)
        recipe, rng = RECIPES[turn], np.random.default_rng(place)
        opponents_share = 1 - self.belief_after(place - 2)[unexposed]
        evidence = self.evidence(place, unexposed)
        hands = likely_hands(evidence, belief[unexposed], opponents_share, recipe.tries, rng)
        fitted = fit(hands, opponents_share, recipe, rng)
        self._beliefs[place] = np.ones((52, 52))
        self._beliefs[place][np.ix_(unexposed, unexposed)] = fitted.beliefs
        return Patterns(fitted.scores, unexposed)
