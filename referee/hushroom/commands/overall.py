"""The overall ranking in the terminal, and the weights that it is given."""

from collections.abc import Iterable, Mapping

from hushroom.commands.result import Blocks
from hushroom.commands.terminal import Grid, Line
from hushroom.errors import InputError
from hushroom.games import Division
from hushroom.results.overall import RULE, Overall
from hushroom.text import match_spelling, number


def checked_weights(given: Mapping[str, float], divisions: Iterable[Division]) -> dict[str, float]:
    """Under the divisions' own names."""
    names = [each.name for each in divisions if not each.whole_field]
    weights: dict[str, float] = {}
    for written, weight in given.items():
        name = match_spelling(written, names)
        if name not in names:
            raise InputError(
                f"The weights name {written!r}, which is not a ranked division of this "
                f"competition. Choose from: {', '.join(names) or 'none'}."
            )
        if name in weights:
            raise InputError(f"The weights name {name} twice. Keep only one.")
        weights[name] = weight
    if weights and not any(weights.get(name, 1) for name in names):
        raise InputError("Every weight is 0, so nothing would count. Raise one of them.")
    return weights


def overall_blocks(overall: Overall) -> Blocks:
    if not overall.rows:
        return
    if overall.adds_nothing:
        yield Line(f"\nOverall ranks are those of {overall.divisions[0].title}.", "dim")
        return
    marks = overall.marks()
    # A column for each division would not fit a terminal.
    rows = (
        [
            marks[row.team],
            row.team,
            number(row.mean_rank),
            " ".join(
                f"({rank})" if d in row.skipped else str(rank) for d, rank in row.ranks.items()
            ),
        ]
        for row in overall.rows
    )
    yield Grid("Overall", ["rank", "team", "mean rank", "rank in each division"], rows, [1, 3])
    weights = ", ".join(f"{name}={weight:g}" for name, weight in overall.weights.items())
    brackets = " Such a rank is in brackets." * any(row.skipped for row in overall.rows)
    yield Line(f"{RULE}{brackets}\nThe divisions in order, with their weights: {weights}.", "dim")
