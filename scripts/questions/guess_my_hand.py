"""The course's questions 5 and 6: whether playing first matters, and what a card is worth."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from hushroom.running.one_game import one_game
from hushroom_bots.guess_my_hand.champion import Champion
from hushroom_bots.guess_my_hand.champion.arrays import Hands
from hushroom_bots.guess_my_hand.champion.codebook import Codebook
from hushroom_bots.guess_my_hand.random import RandomPlayer
from hushroom_sdk import CardTurn
from scripts.guess_my_hand.measure import OPEN_TURNS, Estimate, estimate

SEED = "final"
TURNS = range(1, OPEN_TURNS + 1)


def answer(out: Path, quick: bool) -> None:
    playing_first(out, games=2 if quick else 500)
    worth_of_a_card(out, games=2 if quick else 200)


def pair(bot: type[Champion]) -> type[Champion]:
    """Partners for one game. They would fit the same codebook twice, so they share one."""
    codebook = Codebook()

    def start(self: Champion) -> None:
        bot.start(self)
        self.codebook = codebook

    return type(bot.__name__, (bot,), {"start": start})


def playing_first(out: Path, games: int) -> None:
    played = [
        one_game("guess-my-hand", [pair(Champion), pair(Champion)], SEED, deal)
        for deal in range(1, games + 1)
    ]
    first, second = np.array([game.scores[:2] for game in played]).T
    lead = first - second
    print(f"5. Champions on both sides, {games} games")
    print(f"   North and South {estimate(first)}, East and West {estimate(second)}")
    print(f"   lead from playing first: {estimate(lead)}")

    figure = Figure(figsize=(6, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.hist(lead, np.arange(lead.min() - 0.5, lead.max() + 1).tolist(), histtype="stepfilled")
    axes.axvline(lead.mean(), color="black", label=f"mean {estimate(lead)}")
    axes.set(xlabel="North and South's score minus East and West's", ylabel="games")
    axes.legend(frameon=False)
    save(figure, out / "playing-first.svg")


def best_expected_count(hands: Hands, turn: CardTurn) -> float:
    chances = hands[: len(turn.unseen)].mean(axis=1)
    return float(np.sort(chances)[-turn.guess_size :].sum())


def appraise(champion: Champion, turn: CardTurn) -> tuple[float, float]:
    """What partner's latest choice is worth, in bits and points, beyond seeing the card itself."""
    reader = champion.read_partner(turn)
    without, with_it = reader.obedient_hands(turn.number - 1), reader.obedient_hands(turn.number)
    bits = -np.log2(reader.obeys(turn.number - 1, without).mean())
    return bits, best_expected_count(with_it, turn) - best_expected_count(without, turn)


def worth_of_a_card(out: Path, games: int) -> None:
    worths: dict[int, list[tuple[float, float]]] = {turn: [] for turn in TURNS}

    class Appraiser(Champion):
        def guess(self, turn: CardTurn) -> list[str]:
            if turn.number in TURNS:
                worths[turn.number].append(appraise(self, turn))
            return super().guess(turn)

    for deal in range(1, games + 1):
        one_game("guess-my-hand", [pair(Appraiser), RandomPlayer], SEED, deal)
    bits = [estimate([worth[0] for worth in worths[turn]]) for turn in TURNS]
    points = [estimate([worth[1] for worth in worths[turn]]) for turn in TURNS]
    ceilings = [float(np.log2(14 - turn)) for turn in TURNS]
    print(f"6. The worth of the champion's choice of card, {2 * games} hands")
    for turn, in_bits, ceiling, in_points in zip(TURNS, bits, ceilings, points, strict=True):
        print(f"   turn {turn}: {in_bits} bits of at most {ceiling:.2f}, {in_points} points")
    plot_worth(bits, ceilings, points, out / "card-worth.svg")


def plot_worth(
    bits: list[Estimate], ceilings: list[float], points: list[Estimate], path: Path
) -> None:
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    for axes, estimates, unit in ((left, bits, "bits"), (right, points, "points on that turn")):
        means, margins = zip(*estimates, strict=True)
        axes.bar(TURNS, means, yerr=margins)
        axes.set(xlabel="turn", ylabel=unit, xticks=TURNS)
    left.plot(TURNS, ceilings, "k--", label="most possible")
    left.set(ylim=(0, 4.6))
    left.legend(frameon=False)
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    """Small, and the same on every run."""
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": SEED}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
