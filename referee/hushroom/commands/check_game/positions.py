"""What must hold in every position of a game."""

import copy
import math
import reprlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from hushroom.commands.check_game.playouts import Playout
from hushroom.games import Game, State
from hushroom.games.mistakes import GameMistake
from hushroom.games.presentation import Presentation, page_json
from hushroom.match import vetting
from hushroom.match.replay import Replay, as_sent

JUNK: tuple[Any, ...] = (
    True,
    0,
    -1,
    10**18,
    2.0,
    math.nan,
    math.inf,
    "",
    "ZZ",
    b"TH",
    [],
    [[]],
    [{}],
    {},
    {"a": 1},
)
_IN_A_MOVE: tuple[Any, ...] = (math.nan, math.inf, -1, 10**18, 0.5, "ZZ", True, None, [], {})
_MOVES_TRIED = 100
"""With junk, in one game."""
_JUNK_PLAYED = 20


def vet_messages(game: Game, playout: Playout) -> None:
    replay = Replay(playout.recording)
    state, seats = replay.state, range(len(playout.recording.setup.lineup.sides))
    for seat in seats:
        _vet_view("start_view", state.start_view(seat), seed=..., move_time_ms=..., parameters=...)
    for step in replay.steps():
        for seat in step.moves:
            _vet_view("act_view", view := state.act_view(seat), turn=state.turn)
            if not isinstance(view.get("ask"), str):
                raise GameMistake('`act_view` needs the key "ask", with a word such as "bid".')
    name, scores = state.outcome()
    for seat in seats:
        _vet_view("end_view", state.end_view(seat), outcome=name, score=scores[seat])


def _vet_view(method: str, view: Any, **protocols: Any) -> None:
    vetting.vet_view(method, view)
    vetting.vet_value(f"{method}()", view)
    for key, value in protocols.items():
        if key in view and (value is ... or as_sent(view[key]) != as_sent(value)):
            raise vetting.taken_key(method, key)
    for place, part in vetting.parts(f"{method}()", view):
        if (
            isinstance(part, bytes)
            or _is_not_finite(part)
            or (type(part) is int and abs(part) >= 2**53)
        ):
            raise GameMistake(
                f"`{place}` is {reprlib.repr(part)}, which bots in some languages cannot read. "
                "Send text for bytes, None for an infinity or NaN, and whole numbers below 2**53."
            )


def vet_substitutes(game: Game, playout: Playout) -> None:
    replay = Replay(playout.recording)
    for step in replay.steps():
        for seat in step.moves:
            move, _ = vetting.vetted_substitute(replay.state.substitute(seat))
            vetting.vet_value("substitute()[0]", move)
            if move is not None and (reason := replay.state.check(seat, as_sent(move))):
                raise GameMistake(
                    f"On turn {replay.state.turn}, `substitute` gave {reprlib.repr(move)}, which "
                    f"`check` refuses ({reason}). Give a legal move, or None if `apply` takes that."
                )


def vet_junk(game: Game, playout: Playout) -> None:
    """A bot may send anything. `check` must refuse it, or `apply` must cope."""
    replay, played = Replay(playout.recording), 0
    state, every = replay.state, 1 + sum(map(len, playout.steps)) // _MOVES_TRIED
    asked = ((step.moves, seat) for step in replay.steps() for seat in step.moves)
    # Each deal begins elsewhere, so that every seat and kind of request is met.
    for moves, seat in islice(asked, playout.recording.record.deal % every, None, every):
        for junk in (*JUNK, *_spoiled(as_sent(moves[seat]))):
            if (reason := state.check(seat, as_sent(junk))) is not None:
                vetting.vet_reason(reason)
            elif any(_is_not_finite(part) for _, part in vetting.parts("", junk)):
                raise GameMistake(
                    f"`check` accepts {reprlib.repr(junk)}. Every comparison with NaN is false, so "
                    "test that a number is in its range, and not that it is out of it."
                )
            elif (played := played + 1) <= _JUNK_PLAYED:
                _try_out(state, moves | {seat: junk})


def _spoiled(move: Any, depth: int = 3) -> Iterator[Any]:
    """Like a legal move, but for one part."""
    if isinstance(move, list) and move and depth:
        yield from (move[1:], [*move, move[0]], [move[-1], *move[1:]])
        for junk in (*_IN_A_MOVE, *_spoiled(move[-1], depth - 1)):
            yield [*move[:-1], junk]
    elif isinstance(move, dict) and depth:
        for key in islice(move, 8):
            yield {other: move[other] for other in move if other != key}
            yield from (
                move | {key: junk} for junk in (*_IN_A_MOVE, *_spoiled(move[key], depth - 1))
            )


def _try_out(state: State, moves: dict[int, Any]) -> None:
    try:
        state = copy.deepcopy(state)
    except TypeError:  # a state need not be copyable
        return
    state.apply(copy.deepcopy(moves))
    if not state.pending():
        state.outcome()


def _is_not_finite(value: Any) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def vet_scores(game: Game, playout: Playout) -> None:
    setup, record, _ = playout.recording
    least, most = game.score_range(setup.lineup) or (-math.inf, math.inf)
    for score in record.scores:
        if score is not None and not least <= score <= most:
            raise GameMistake(f"A seat scored {score}, but `score_range` is {least} to {most}.")


def vet_replay(game: Game, playout: Playout) -> None:
    replay, presentation = Replay(playout.recording), game.presentation() or Presentation()
    _vet_lines("narrate_start", replay.state.narrate_start())
    page_json(presentation.opening(replay.state))
    for step in replay.steps():
        _vet_lines("narrate", replay.state.narrate(step.moves))
        page_json(presentation.frame(replay.state, step.moves))


def _vet_lines(method: str, lines: Any) -> None:
    if not (isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines)):
        raise GameMistake(f"`{method}` returned {reprlib.repr(lines)}. Return a list of lines.")
