"""Names for the arrays that the champion passes around. A card is its place in DECK, 0 to 51."""

from typing import Any

from numpy.typing import NDArray

Cards = NDArray[Any]
"""A list of cards."""
Hands = NDArray[Any]
"""One row for each card and one column for each hand, with 1 where the hand holds the card."""
Numbers = NDArray[Any]
