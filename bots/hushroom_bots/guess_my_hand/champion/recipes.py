"""How the patterns of turns 1 to 4 are fitted. Later turns use the lottery."""

from typing import NamedTuple


class Recipe(NamedTuple):
    """The weights are in points, and found by trial. Halving or doubling one costs about 0.1."""

    tries: int
    """Hands that the search tries, to find about 25,000 that the sender may hold."""
    blur: float
    """How far the reader's private knowledge moves its belief in a card."""
    foresight: float
    """The weight of sharper beliefs in every card, named or not, which pay on later turns."""
    thrift: float
    """The weight of not saying what the reader can tell from its own cards."""
    evenness: float = 0.7
    """The weight of using all patterns equally often: half a point a bit, in nats."""
    patterns: int = 1
    """Patterns for each card. More of them waste fewer bits, but leave the reader unsure which."""
    rounds: int = 20
    """Of Lloyd's algorithm."""


RECIPES = [
    Recipe(30_000, blur=0.03, foresight=0.1, thrift=0.3),
    Recipe(150_000, blur=0.03, foresight=0.15, thrift=0.4),
    Recipe(450_000, blur=0.04, foresight=0.2, thrift=0.4),
    Recipe(700_000, blur=0.05, foresight=0.25, thrift=0.5, patterns=3, rounds=14),
]
