"""Remembering that a competition's deals have been shown to students."""

from pathlib import Path

from hushroom.results.database import connect_to_annotate
from hushroom.results.reader import open_results
from hushroom.results.store import Store


def mark_handed_out(path: Path, command: str) -> None:
    """From now on `compete` refuses a new submission unless it is told to trust it."""
    with open_results(path) as results:
        if results.meta("kind") != "competition" or results.meta("handed_out"):
            return
    with connect_to_annotate(path) as connection:
        Store(connection).note(handed_out=command)
