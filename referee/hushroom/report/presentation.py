"""Other packages' games import these names from here."""

from hushroom.games.presentation import Chart, Point, Presentation

__all__ = ["Chart", "Point", "Presentation"]
