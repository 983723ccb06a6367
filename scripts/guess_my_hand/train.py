"""Regenerate the champion's tables.npz, in about a minute.

    python -m scripts.guess_my_hand.train

It plays many deals side by side, and fits one exposure's table at a time by Lloyd's algorithm:
let every hand pick its best pattern, reshape each pattern to suit the hands that picked it, repeat.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.special import expit, logit

from hushroom_bots.guess_my_hand.champion import codebook
from hushroom_bots.guess_my_hand.champion.arrays import Numbers
from hushroom_bots.guess_my_hand.champion.codebook import STEPS
from hushroom_bots.guess_my_hand.champion.tables import TABLES_FILE, Table


@dataclass(frozen=True)
class Recipe:
    """How one turn's tables are fitted. The weights are in points, and were found by trial."""

    patterns: int = 1
    """Patterns for each card. More of them waste fewer bits, but leave partner unsure which."""
    blur: float = 0.03
    """How far the reader's private knowledge moves its belief in a card."""
    foresight: float = 0.2
    """The weight of sharper beliefs in every card, named or not, which pay on later turns."""
    evenness: float = 0.7
    """The weight of using all patterns equally often: half a point a bit, in nats."""
    thrift: float = 0.3
    """The weight of not saying what the reader can tell from its own cards."""


RECIPES = (Recipe(), Recipe(), Recipe(), Recipe(3, blur=0.05, foresight=0.35, thrift=0.45))
UNITS = 200
"""Rewards and penalties are stored as whole numbers, with this many to a point."""
BATCH = 2000
LONGEST_MEMORY = 80
"""The fit ends by averaging this many batches. It starts with 1, as noise escapes poor optima."""


@dataclass(frozen=True)
class Sample:
    """One seat's cards in many deals: [deal, rank]."""

    held: Numbers
    opposed: Numbers
    """The chance that an opponent holds the card."""

    def batch(self, number: int) -> "Sample":
        start = number * BATCH % len(self.held)
        return Sample(self.held[start : start + BATCH], self.opposed[start : start + BATCH])

    def choices(self, reward: Numbers, penalty: Numbers) -> Numbers:
        """The row that each hand picks, from tables with a row for each pattern of each rank."""
        must_hold = 1e3 * own_cards(*reward.shape)
        scores = self.held @ (reward + must_hold).T.astype(np.float32)
        scores -= self.opposed @ penalty.T.astype(np.float32)
        choices: Numbers = scores.argmax(axis=1)
        return choices

    def tally(self, choices: Numbers, rows: int) -> Numbers:
        """[held or opposed, row, rank]: totals over the hands that picked each row."""
        deals = len(choices)
        ones = np.ones(deals, np.float32)
        picked = csc_array((ones, choices, np.arange(deals + 1)), (rows, deals))
        return np.array([picked @ self.held, picked @ self.opposed], float)


def own_cards(rows: int, ranks: int) -> Numbers:
    """1 where a row meets the card that it exposes."""
    return np.tile(np.eye(ranks), (rows // ranks, 1))


def beliefs(tally: Numbers) -> Numbers:
    """The chance that the sender holds a card which the reader lacks."""
    typical_hand = 12 * tally.sum(axis=1, keepdims=True) / tally[0].sum()
    held, opposed = tally + 2 * typical_hand  # so that a row which nobody picked has beliefs too
    belief: Numbers = held / (held + opposed)
    return belief.clip(0.005, 0.995)


def naming_cut(belief: Numbers, unseen: Numbers, guess_size: int, blur: float) -> Numbers:
    """For each row, the belief above which the reader names a card, by bisection."""
    cut = np.full((len(belief), 1), 0.5)
    for step in 0.25 / 2 ** np.arange(10):
        named = (expit((belief - cut) / blur) * unseen).sum(axis=1, keepdims=True)
        cut += step * np.sign(named - guess_size)
    return cut


def payoffs(tally: Numbers, guess_size: int, recipe: Recipe) -> tuple[Numbers, Numbers]:
    """Each row's rewards and penalties, for a reader who knows these tallies."""
    own = own_cards(*tally.shape[1:])
    uses = (tally[0] * own).sum(axis=1, keepdims=True)
    usually_unseen = tally.sum(axis=(0, 1)) / uses.sum()
    unseen = ((tally.sum(axis=0) + 2 * usually_unseen) / (uses + 2)).clip(0.01, 0.99)
    belief = beliefs(tally)
    cut = naming_cut(belief, unseen * (1 - own), guess_size, recipe.blur)

    # A card is worth a convex function of the belief in it. The tangent there gives its payoffs.
    worth = recipe.blur * np.logaddexp(0, (belief - cut) / recipe.blur)
    named = expit((belief - cut) / recipe.blur)
    reward = worth + (1 - belief) * named + recipe.foresight * np.log(belief)
    penalty = belief * named - worth - recipe.foresight * np.log(1 - belief)

    # How much lacking a card, or holding it, makes the reader expect this row anyway.
    if_unseen = recipe.thrift * np.log(unseen / usually_unseen)
    if_seen = recipe.thrift * np.log((1 - unseen) / (1 - usually_unseen)) * (1 - own)
    waste = if_unseen - if_seen
    base = guess_size * cut - if_seen.sum(axis=1, keepdims=True)
    return np.where(own, base, reward) - waste, (penalty + waste) * (1 - own)


def first_rewards(sample: Sample, patterns: int, rng: np.random.Generator) -> Numbers:
    """Random patterns. If a likes b then b dislikes a, which spreads out each hand's scores."""
    usual = sample.held.mean(axis=0)
    noise = rng.normal(size=(patterns, len(usual), len(usual)))
    reward: Numbers = np.vstack(np.sign(noise - noise.mT) * np.sqrt(usual * (1 - usual)))
    head_start = reward @ usual + 3 * np.tile(usual, patterns)  # often held means often picked
    reward -= own_cards(*reward.shape) * head_start[:, None]
    return reward


def fit(
    sample: Sample, guess_size: int, recipe: Recipe, rounds: int, rng: np.random.Generator
) -> tuple[Numbers, Numbers]:
    reward = first_rewards(sample, recipe.patterns, rng)
    rows, ranks = reward.shape
    penalty, bonus, tally = np.zeros_like(reward), np.zeros(rows), np.zeros((2, rows, ranks))
    for number in range(rounds):
        batch = sample.batch(number)
        choices = batch.choices(reward, penalty)
        freshness = LONGEST_MEMORY ** -((number / rounds) ** 2) / recipe.patterns
        tally = (1 - freshness) * tally + batch.tally(choices, rows)
        reward, penalty = payoffs(tally, guess_size, recipe)
        rarity = -np.log(np.bincount(choices, minlength=rows) + 1)
        bonus += 0.2 * freshness * (rarity - rarity.mean() - bonus / recipe.evenness)
        reward += own_cards(rows, ranks) * bonus[:, None]
    return reward, penalty


def train(recipes: Sequence[Recipe], deals: int, rounds: int) -> Iterator[Table]:
    rng = np.random.default_rng(0)
    owners = rng.permuted(np.tile(np.arange(52, dtype=np.int8) % 4, (deals, 1)), axis=1)
    exposed = np.zeros((deals, 52), bool)
    log_odds = np.full((4, deals, 52), codebook.DEALT_LOG_ODDS, np.int16)
    deal = np.arange(deals)[:, None]
    for place in range(4 * len(recipes)):
        (turn, seat), ranks = divmod(place, 4), 52 - place
        own, partners = log_odds[seat], log_odds[seat - 2]
        ranked = codebook.ranking(own, partners, exposed)[:, :ranks]
        held = (owners[deal, ranked] == seat).astype(np.float32)
        share = codebook.chance(-partners[deal, ranked].astype(np.float32))
        sample = Sample(held, (1 - held) * share)

        reward, penalty = fit(sample, 12 - turn, recipes[turn], rounds, rng)
        batches = map(sample.batch, range(deals // BATCH))
        choices = np.concatenate([batch.choices(reward, penalty) for batch in batches]) % ranks
        news = STEPS * logit(beliefs(sample.tally(choices, ranks))) - own[deal, ranked].mean(axis=0)
        reward, penalty = UNITS * np.reshape([reward, penalty], (2, -1, ranks, ranks))
        table = Table(*(np.rint(values).astype(np.int16) for values in (reward, penalty, news)))

        own[deal, ranked] += table.news[choices]
        exposed[deal, ranked[deal, choices[:, None]]] = True
        yield table


def save(tables: Sequence[Table], path: Path) -> None:
    arrays: dict[str, Any] = {
        f"{name}{place}": values
        for place, table in enumerate(tables)
        for name, values in table._asdict().items()
    }
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description="Regenerate the champion's tables.")
    parser.add_argument("--batches", type=int, default=150, help=f"of {BATCH} deals each")
    parser.add_argument("--rounds", type=int, default=1500)
    parser.add_argument("--out", type=Path, default=TABLES_FILE)
    arguments = parser.parse_args()
    save(list(train(RECIPES, arguments.batches * BATCH, arguments.rounds)), arguments.out)


if __name__ == "__main__":
    main()
