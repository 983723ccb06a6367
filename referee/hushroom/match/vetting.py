"""What a game hands to a match must be fit to send, or a bot would be blamed for choking on it.

To cost nothing, a match vets only a seat's first request, and any that draws a fault. It refuses
only what no bot could live with: `check-game` is stricter.
"""

import math
import reprlib
from collections.abc import Iterator
from typing import Any

import msgpack

from hushroom.games import Outcome
from hushroom.games.mistakes import GameMistake
from hushroom_protocol.codec import encode, plain

_TAKEN = {"start_view": ("type", "game"), "act_view": ("type", "id", "time_ms")}
_SENDABLE = "None, booleans, numbers, text, lists, and dicts whose keys are text"


def vet_view(method: str, view: Any) -> None:
    if not isinstance(view, dict):
        raise GameMistake(f"`{method}` returned {reprlib.repr(view)}. Return a dict.")
    for key in _TAKEN.get(method, ("type",)):
        if key in view:
            raise taken_key(method, key)
    if method == "start_view" and "seed" in view and not _seeds_a_bot(view["seed"]):
        raise taken_key(method, "seed")
    try:
        msgpack.unpackb(encode(view))  # as the SDK reads it
    except (TypeError, ValueError, OverflowError) as error:
        vet_value(f"{method}()", view)
        raise GameMistake(f"What `{method}` returned cannot be sent: {error}.") from None


def taken_key(method: str, key: str) -> GameMistake:
    return GameMistake(f"`{method}` has the key {key!r}, which the protocol uses. Rename it.")


def vet_value(where: str, value: Any) -> None:
    """Slowly, so as to name the very part that cannot be sent."""
    for place, part in parts(where, value):
        if isinstance(part, dict):
            for key in (key for key in part if not isinstance(key, str)):
                raise GameMistake(
                    f"`{place}` has the key {key!r}, but keys must be text. "
                    "Use str(key), or a list in place of the dict."
                )
        elif not isinstance(part, list | tuple | str | bytes | int | float | None):
            raise GameMistake(
                f"`{place}` is a {type(part).__name__}, which cannot be sent. Use only {_SENDABLE}."
            )


def parts(where: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The value and all that is in it, as it would be sent, each with the way to index it."""
    unseen, seen = [(where, value)], {}
    while unseen:
        place, part = unseen.pop()
        yield place, (part := plain(part) if hasattr(part, "tolist") else part)
        if isinstance(part, dict | list | tuple) and id(part) not in seen:  # it may hold itself
            seen[id(part)] = part
            items = part.items() if isinstance(part, dict) else enumerate(part)
            unseen += reversed([(f"{place}[{key!r}]", item) for key, item in items])


def vet_reason(reason: Any) -> None:
    if not (isinstance(reason, str) and reason):
        raise GameMistake(
            f"`check` returned {reprlib.repr(reason)}. Return None for a legal move, "
            "and otherwise the reason in words."
        )


def vetted_substitute(pair: Any) -> tuple[Any, str]:
    if not (isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[1], str)):
        raise GameMistake(
            f"`substitute` returned {reprlib.repr(pair)}. Return a move and a sentence, "
            'such as: 1, "The referee picked 1 instead."'
        )
    return pair[0], pair[1]


def vetted_outcome(outcome: Any, seats: int) -> Outcome:
    """With Python's own numbers in place of numpy's."""
    if not (isinstance(outcome, Outcome) and isinstance(outcome.name, str)):
        raise GameMistake(
            f"`outcome` returned {reprlib.repr(outcome)}. Return Outcome(name, scores)."
        )
    listed = hasattr(outcome.scores, "__len__") and not isinstance(outcome.scores, dict)
    scores = [plain(s) if hasattr(s, "tolist") else s for s in outcome.scores] if listed else []
    if len(scores) != seats or not all(map(_is_score, scores)):
        raise GameMistake(
            f"`outcome` has the scores {reprlib.repr(outcome.scores)}. Give a list of {seats}, "
            "one for each seat: each a finite number, or None to leave the seat unscored."
        )
    return outcome._replace(scores=scores)


def _is_score(score: Any) -> bool:
    return score is None or (isinstance(score, int | float) and math.isfinite(score))


def _seeds_a_bot(seed: Any) -> bool:
    return type(seed) is int and 0 <= seed < 2**32
