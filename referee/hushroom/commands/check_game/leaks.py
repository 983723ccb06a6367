"""A seat must be told the same in two games that differ only in what it must not know."""

import copy
import pickle
import reprlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hushroom.commands.check_game.determinism import Story, difference
from hushroom.commands.check_game.playouts import Playout
from hushroom.commands.check_game.positions import JUNK
from hushroom.games import Chance, Game, State
from hushroom.games.mistakes import GameMistake
from hushroom.games.state import Steps
from hushroom_protocol import messages
from hushroom_protocol.codec import copy_of


class Place(NamedTuple):
    """One seat's, in a game that has yet to be played."""

    state: State
    steps: Steps
    seat: int


def twins(game: Game, playouts: Sequence[Playout]) -> Iterator[tuple[Place, Place]]:
    """Of each game, at its start, at its end and in between."""
    for number, playout in enumerate(playouts):
        setup, record, _ = playout.recording
        rng, count = Chance(setup.seed, "twin", number).generator(), len(playout.steps)
        # From a loss on, the moves alone no longer make the game.
        count = record.losses[0].step if record.losses else count
        for length in sorted({0, rng.randint(0, count), rng.randint(0, count), count}):
            seat, steps = rng.randint(0, len(setup.lineup.sides) - 1), playout.steps[:length]
            twin = playout.begin(game).twin(copy.deepcopy(steps), seat, rng)
            if not (isinstance(twin, tuple) and len(twin) == 3 and isinstance(twin[0], State)):
                raise GameMistake(
                    f"`twin` returned {reprlib.repr(twin)}. Return state, steps, seat."
                )
            yield Place(playout.begin(game), copy.deepcopy(steps), seat), Place(*twin)


def vet_leaks(game: Game, playouts: Sequence[Playout]) -> None:
    has_differed = False
    for place, twin in twins(game, playouts):
        has_differed = has_differed or _differ(place, twin)
        if where := difference(told(place, place.seat), told(twin, place.seat)):
            raise GameMistake(
                f"A seat can tell a game from its `twin`: {where}. Either that gives away a "
                "secret, or `twin` changed something that the seat may know."
            )
    if not has_differed:
        raise GameMistake("`twin` changes nothing, so it can find no leak. Mend it, or remove it.")


def _differ(place: Place, twin: Place) -> bool:
    try:
        return pickle.dumps(place) != pickle.dumps(twin)
    except (pickle.PicklingError, TypeError, AttributeError):  # a state need not allow it
        return True


def told(place: Place, called: int) -> Story:
    """All that the seat is sent, and all that it could learn from the reasons for its faults."""
    state, steps, seat = place
    sent = [copy_of(messages.start("", 0, None, state.start_view(seat)))]
    for moves in (*steps, None):
        pending = state.pending()
        if seat in pending:
            sent.append(copy_of(messages.act(0, state.turn, None, state.act_view(seat))))
            reasons = [state.check(seat, copy.copy(junk)) for junk in JUNK]
            sent.append({"type": "fault", "turn": state.turn, "message": reasons})
        if moves is not None:
            if {*moves} != {*pending} or any(
                m is not None and state.check(s, m) for s, m in moves.items()
            ):
                raise GameMistake(f"On turn {state.turn}, the steps from `twin` are not legal.")
            state.apply(moves)
    if not state.pending():  # the score may tell anything, since the game is over
        sent.append(copy_of(messages.end(state.outcome().name, None, state.end_view(seat))))
    return [(called, message) for message in sent]
