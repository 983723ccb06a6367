"""Regenerate the champion's tables.npz.

    python -m scripts.guess_my_hand.train

It plays many deals side by side, and fits one exposure's table at a time by Lloyd's algorithm:
let every hand pick its best pattern, reshape each pattern to suit the hands that picked it, repeat.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array
from scipy.special import expit, logit

from hushroom_bots.guess_my_hand.champion import codebook
from hushroom_bots.guess_my_hand.champion.arrays import Numbers
from hushroom_bots.guess_my_hand.champion.codebook import STEPS, Table


@dataclass(frozen=True)
class Recipe:
    """How one turn's tables are fitted."""

    patterns: int = 1
    blur: float = 0.055
    foresight: float = 0.11
    evenness: float = 0.7


RECIPES = (Recipe(), Recipe(), Recipe(), Recipe(), Recipe(4))
UNITS = 100
"""Rewards are stored in whole hundredths of a point."""
BATCH = 10_000


@dataclass(frozen=True)
class Sample:
    """One seat's view of many deals: [deal, rank]."""

    held: Numbers
    opposed: Numbers
    """The chance that an opponent holds the card."""

    def batch(self, number: int) -> "Sample":
        start = number * BATCH % len(self.held)
        return Sample(self.held[start : start + BATCH], self.opposed[start : start + BATCH])

    def choices(self, reward: Numbers, penalty: Numbers) -> Numbers:
        """The pattern that each hand picks, as a row of these [pattern * exposed, other] tables."""
        ranks = self.held.shape[1]
        must_hold = 1e4 * np.tile(np.eye(ranks), (len(reward) // ranks, 1))
        scores = self.held @ (reward + must_hold).T.astype(np.float32)
        scores -= self.opposed @ penalty.T.astype(np.float32)
        choices: Numbers = scores.argmax(axis=1)
        return choices

    def tally(self, choices: Numbers, rows: int) -> Numbers:
        """[held or opposed, choice, rank]: totals over the hands that made each choice."""
        deals = len(choices)
        chose = csc_array(
            (np.ones(deals, np.float32), choices, np.arange(deals + 1)), (rows, deals)
        )
        return np.array([chose @ self.held, chose @ self.opposed], float)


def beliefs(tally: Numbers) -> Numbers:
    """The chance that the sender holds a card which the reader lacks."""
    held, opposed = tally + 2 * tally.sum(axis=1, keepdims=True) / tally[0].sum() * 10
    belief: Numbers = held / (held + opposed)
    return belief.clip(0.005, 0.995)


def payoffs(tally: Numbers, guess_size: int, recipe: Recipe) -> tuple[Numbers, Numbers]:
    """Each pattern's rewards and penalties, for a reader who knows these tallies."""
    rows, ranks = tally.shape[1:]
    own = np.tile(np.eye(ranks), (rows // ranks, 1))
    uses = (tally[0] * own).sum(axis=1, keepdims=True) + 1
    belief, unseen = beliefs(tally), tally.sum(axis=0) / uses * (1 - own)

    cut, step = np.full((rows, 1), 0.5), 0.25
    for _ in range(14):  # bisect for the belief above which the reader names a card
        named = expit((belief - cut) / recipe.blur)
        cut += step * np.sign((named * unseen).sum(axis=1, keepdims=True) - guess_size)
        step /= 2
    # A card is worth a convex function of the belief in it. The tangent there gives its payoffs.
    worth = recipe.blur * np.logaddexp(0, (belief - cut) / recipe.blur)
    reward = worth + (1 - belief) * named + recipe.foresight * np.log(belief)
    penalty = belief * named - worth - recipe.foresight * np.log(1 - belief)
    return np.where(own, guess_size * cut, reward), penalty * (1 - own)


def fit(
    sample: Sample, guess_size: int, recipe: Recipe, rounds: int, rng: np.random.Generator
) -> tuple[Numbers, Numbers]:
    ranks = sample.held.shape[1]
    rows = recipe.patterns * ranks
    own = np.tile(np.eye(ranks), (recipe.patterns, 1))
    # If a likes b, let b dislike a. Then a hand's scores spread out, and its best is higher.
    noise = rng.normal(size=(recipe.patterns, ranks, ranks))
    usual = sample.held.mean(axis=0)
    reward = (
        np.sign(noise - noise.swapaxes(1, 2)).reshape(rows, ranks) * (usual * (1 - usual)) ** 0.5
    )
    reward -= own * (reward @ usual + 3 * usual[np.arange(rows) % ranks])[:, None]
    penalty, bonus, tally = np.zeros_like(reward), np.zeros((rows, 1)), np.zeros((2, rows, ranks))
    for number in range(rounds):
        batch = sample.batch(number)
        choices = batch.choices(reward, penalty)
        memory = 1 - 1 / (1 + 12 * (number / rounds) ** 3)  # early noise shakes off poor optima
        tally = memory * tally + batch.tally(choices, rows)
        reward, penalty = payoffs(tally, guess_size, recipe)
        surprise = -np.log(np.bincount(choices, minlength=rows)[:, None] + 5)
        bonus += 0.2 * (1 - memory) * (surprise - surprise.mean() - bonus / recipe.evenness)
        reward += own * bonus
    return reward, penalty


def train(recipes: tuple[Recipe, ...], deals: int, rounds: int, seed: int = 0) -> Iterator[Table]:
    rng = np.random.default_rng(seed)
    owners = rng.permuted(np.tile(np.arange(52, dtype=np.int8) % 4, (deals, 1)), axis=1)
    exposed = np.zeros((deals, 52), bool)
    log_odds = np.full((4, deals, 52), codebook.DEALT_LOG_ODDS, np.int16)
    deal = np.arange(deals)[:, None]
    for place in range(4 * len(recipes)):
        (turn, seat), ranks = divmod(place, 4), 52 - place
        own, partners = log_odds[seat], log_odds[seat - 2]
        ranked = codebook.ranking(own, partners, exposed)[:, :ranks]
        held = (owners[deal, ranked] == seat).astype(np.float32)
        share = codebook.opponents_share(partners[deal, ranked].astype(np.float32))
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


def save(tables: list[Table], path: Path) -> None:
    arrays = {
        f"{name}{place}": values
        for place, table in enumerate(tables)
        for name, values in table._asdict().items()
    }
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description="Regenerate the champion's tables.")
    parser.add_argument("--batches", type=int, default=40, help=f"of {BATCH} deals each")
    parser.add_argument("--rounds", type=int, default=400)
    parser.add_argument("--out", type=Path, default=codebook.TABLES_FILE)
    arguments = parser.parse_args()
    save(list(train(RECIPES, arguments.batches * BATCH, arguments.rounds)), arguments.out)


if __name__ == "__main__":
    main()
