"""Giving a competition's deals away, after which a new bot could know them."""

from pathlib import Path

from hushroom.commands.terminal import say
from hushroom.errors import HushroomError, InputError
from hushroom.results.reader import open_results
from hushroom.results.store import open_store, open_to_annotate


def note_deals_shown(path: Path, command: str) -> None:
    """From now on `compete` refuses a new submission unless it is told to trust it."""
    try:
        with open_results(path) as results:
            if results.meta("kind") != "competition" or results.meta("handed_out"):
                return
        with open_to_annotate(path) as store:
            store.note(handed_out=command)
    except HushroomError as error:  # which is no reason to go without
        say(
            f"Warning: this gives deals away, and that could not be noted in the results file, "
            f"so `compete` will not stop a late team that has seen them. {error}",
            "yellow",
            stderr=True,
        )


def reveal_seed(path: Path) -> tuple[str, str]:
    """Close the file to further games, and return its seed and the commitment to that."""
    with open_results(path) as results:
        seed, commitment, closed = results.seed, results.meta("commitment"), results.meta("closed")
    if not closed:
        with open_store(path) as store:
            if store.meta("kind") == "competition" and not store.meta("complete"):
                raise InputError(
                    f"{path} is unfinished, and no game can be added once its seed is known. "
                    "Run `compete` again to finish it first."
                )
            store.note(closed=True)
    return seed, commitment
