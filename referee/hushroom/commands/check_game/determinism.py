"""A game must come out the same from its seed and its moves, whoever looks at it, and wherever."""

import os
import pickle
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from hushroom.commands.check_game.playouts import Playout
from hushroom.games import Chance, Game, State
from hushroom.games.chance import deal_chance
from hushroom.games.mistakes import GameMistake
from hushroom.games.presentation import Presentation
from hushroom.match.replay import DoesNotFit, Overheard, Recording, Replay, as_sent
from hushroom_protocol import Message, encode

Story = list[tuple[int, Message]]
"""Every message of one game, with its seat."""
Look = Callable[[State, int, Mapping[int, Any]], object]
_LOOKS: dict[str, Look] = {
    "start_view": lambda state, seat, _: state.start_view(seat),
    "act_view": lambda state, seat, _: state.act_view(seat),
    "check": lambda state, seat, moves: moves[seat] is None or state.check(seat, moves[seat]),
    "substitute": lambda state, seat, _: state.substitute(seat),
    "narrate": lambda state, seat, moves: seat == min(moves) and state.narrate(moves),
}
_GAMES_ELSEWHERE = 8


def vet_repeats(game: Game, playout: Playout) -> None:
    recording, presentation = playout.recording, game.presentation() or Presentation()
    plain = story(recording)
    if where := difference(plain, story(recording)):
        raise GameMistake(
            f"The same deal and moves gave two different games: {where}. Draw only from `chance`, "
            "never from `random`, numpy or the clock. Keep nothing in a class, a module or "
            "`lineup.options` from one game to the next."
        )
    frame: Look = lambda state, seat, moves: seat == min(moves) and presentation.frame(state, moves)  # noqa: E731
    looks = _LOOKS | {"frame": frame}
    if difference(plain, story(recording, [*looks.values()])):
        for method, look in looks.items():
            if where := difference(plain, story(recording, [look])):
                raise GameMistake(
                    f"Calling `{method}` changes the game: {where}. Only `apply` and `lose` may "
                    "change the state, or draw from a generator that it keeps. Elsewhere, make one "
                    'for the occasion: chance.stream("substitute", turn, seat).generator().'
                )
    if where := difference(playout.sent, plain):
        raise GameMistake(
            f"A stored game is not the one that was played: {where}. The state must follow from "
            "the deal and the moves alone."
        )


def story(recording: Recording, looks: Sequence[Look] = ()) -> Story:
    replay, sent = Replay(recording), Story()
    replay.seats = {index: Overheard(seat, index, sent) for index, seat in replay.seats.items()}
    try:
        for step in replay.steps():
            for look in looks:
                for seat in step.moves:
                    look(replay.state, seat, step.moves)
    except DoesNotFit:
        sent.append((0, {"type": "end"}))
    return sent


def difference(one: Story, other: Story) -> str | None:
    """The first, in words."""
    nothing: tuple[int, Message] = 0, {}
    for (seat, first), (other_seat, second) in zip_longest(one, other, fillvalue=nothing):
        if seat != other_seat or first.get("type") != second.get("type"):
            return f"seat {seat} is sent other kinds of message"
        if first != second or encode(first) != encode(second):
            for key in first | second:
                if repr(first.get(key)) != repr(second.get(key)):
                    turn = f" on turn {first['turn']}" if "turn" in first else ""
                    return f"{key!r} differs in seat {seat}'s `{first['type']}`{turn}"
    return None


def vet_other_processes(game: Game, playouts: Sequence[Playout]) -> None:
    """Each worker is a process, and each process puts a set of strings in an order of its own."""
    some = [each.recording for each in playouts[:: 1 + len(playouts) // _GAMES_ELSEWHERE]]
    here = [*map(story, some)]
    with tempfile.TemporaryDirectory() as folder:
        for hash_seed in "12":
            (file := Path(folder, hash_seed)).write_bytes(pickle.dumps(some))
            changed = {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
            command = [sys.executable, "-P", "-m", __name__, str(file)]
            done = subprocess.run(command, env=os.environ | changed, capture_output=True, text=True)
            if done.returncode:
                last_words = "\n".join(done.stderr.splitlines()[-6:])
                raise GameMistake(f"Another process could not replay a game.\n{last_words}")
            if where := next(
                filter(None, map(difference, here, pickle.loads(file.read_bytes()))), None
            ):
                raise GameMistake(
                    f"Another process plays the same game differently: {where}. Sort a set before "
                    "you list it or draw from it, and do not use hash() or id()."
                )


def vet_chance(game: Game, playout: Playout) -> None:
    setup, record, _ = playout.recording
    if not record.losses:
        state = game.begin(setup.lineup, _DrawnOnce(deal_chance(setup.seed, record.deal), {}))
        for moves in playout.steps:
            for seat in moves:
                state.substitute(seat)
            state.apply({seat: as_sent(move) for seat, move in moves.items()})


class _DrawnOnce(Chance):
    def __init__(self, chance: Chance, drawn: dict[str, str]) -> None:
        super().__init__(chance._key)
        self._drawn = drawn

    def stream(self, *labels: str | int) -> Chance:
        return _DrawnOnce(super().stream(*labels), self._drawn)

    def _bytes(self, count: int) -> bytes:
        frames = traceback.walk_stack(sys._getframe(1))
        frame, line = next(
            each for each in frames if each[0].f_globals["__name__"] != Chance.__module__
        )
        place = f"{Path(frame.f_code.co_filename).name}, line {line}"
        if earlier := self._drawn.get(self._key):
            where = f"at {place}" if earlier == place else f"at {earlier} and at {place}"
            raise GameMistake(
                f"One `chance` is drawn from twice, {where}. It has no state, so the second draw "
                "repeats the first. Call `chance.generator()` once in `begin`, and draw from that. "
                'Or name each draw: chance.stream("die", turn, seat).below(6).'
            )
        self._drawn[self._key] = place
        return super()._bytes(count)


if __name__ == "__main__":
    _file = Path(sys.argv[1])
    _file.write_bytes(pickle.dumps([*map(story, pickle.loads(_file.read_bytes()))]))
