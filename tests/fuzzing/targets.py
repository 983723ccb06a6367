"""What is fuzzed, and what must hold. Each plays one case, and says how it came out."""

import pickle
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

import msgpack
import psutil

from hushroom.games import Entrant, State
from hushroom.games.chance import Chance
from hushroom.games.registry import find_game, game_names
from hushroom.games.state import advance
from hushroom.isolation.placement import Placement
from hushroom.match.conditions import Conditions
from hushroom.match.record import Recorder
from hushroom.match.seat import Failure
from hushroom.seats.watch import Watch
from hushroom.seats.wired import WiredSeat
from hushroom.systems import system
from hushroom.wire import zmtp
from hushroom.wire.link import Link
from hushroom_protocol import (
    FAULT_KINDS,
    MAX_MESSAGE_BYTES,
    Move,
    ProtocolError,
    encode,
    messages,
    read_bot_message,
)
from tests.fuzzing import inputs
from tests.fuzzing.replies import reply

_LONGEST_REASON = 600
_MOST_STEPS = 80
_TOKEN = "5e" * 16


def codec(rng: Random) -> str:
    frame = inputs.message(rng)
    try:
        read = read_bot_message(frame)
    except ProtocolError as error:
        _check_reason(str(error))
        return "refused"
    plain = msgpack.unpackb(frame)
    assert len(frame) <= MAX_MESSAGE_BYTES
    if isinstance(read, Move):
        assert (plain["type"], type(plain["id"]), plain["id"]) == ("move", int, read.id)
    else:
        assert (plain["type"], plain["protocol"], plain["token"]) == ("hello", 1, read.token)
    return "accepted"


def stream(rng: Random) -> str:
    """How the bytes are cut is a matter of timing, so it may not change what is read."""
    opening = inputs.DEALER_OPENING
    opening = inputs.mutated(rng, opening) if rng.random() < 0.3 else opening
    parts = [opening, *(inputs.traffic(rng) for _ in range(rng.randrange(6)))]
    data = b"".join(parts)
    whole, broken = _read([data])
    assert (whole, broken) == _read(parts) == _read(inputs.pieces(rng, data))
    return "refused" if broken else "accepted"


def _read(parts: list[bytes]) -> tuple[list[bytes | str], bool]:
    reader, read = zmtp.Reader(), []
    for part in parts:
        read += reader.feed(part)
        if reader.broken:
            _check_reason(str(reader.broken))
            break
        assert len(reader._buffer) < MAX_MESSAGE_BYTES + 9
    assert all(len(each) <= MAX_MESSAGE_BYTES for each in read if isinstance(each, bytes))
    return [each if isinstance(each, bytes) else str(each) for each in read], bool(reader.broken)


def seat(rng: Random) -> str:
    """Over a real socket, a request ends in the move that answers it, or in one named fault."""
    descriptors = psutil.Process().num_fds()
    with _seat_and_peer() as (subject, waiting, send, peer):
        hello = inputs.DEALER_OPENING + zmtp.frame(encode(messages.hello(_TOKEN, "bot")))
        subject._await(None)
        sent = inputs.mutated(rng, hello) if rng.random() < 0.2 else hello
        send(sent)
        assert subject.next_id or sent != hello
        assert not subject.next_id or _TOKEN.encode() in sent
        outcome, asked = "refused", 0
        for turn in range(rng.randrange(8), -1, -1):
            if not waiting:
                subject.ask(messages.act(asked := asked + 1, 1, None, {}), None)
            for _ in range(rng.choice([1, 1, 1, 2])):
                for piece in inputs.pieces(rng, inputs.traffic(rng, _TOKEN, asked)):
                    send(piece)
            if turn == 0:
                peer.close()
                send(b"")
                assert not waiting, "the seat waits for a peer that has gone"
            if not waiting:
                outcome = _check_answer(subject, asked)
            if subject.dead:
                break
    assert psutil.Process().num_fds() == descriptors
    return outcome


def _check_answer(subject: WiredSeat, asked: int) -> str:
    reply = subject.answer().reply
    if isinstance(reply, Failure):
        assert reply.kind in FAULT_KINDS
        _check_reason(reply.text)
        return "refused"
    assert subject.next_id and reply.id == asked
    return "accepted"


@contextmanager
def _seat_and_peer() -> Iterator[
    tuple[WiredSeat, set[Any], Callable[[bytes], None], socket.socket]
]:
    watch = Watch(Conditions(), Placement(0, 1), ())
    with tempfile.TemporaryDirectory() as folder, closing(watch.poller) as poller:
        port = system.Port(Path(folder))
        link = Link(port, poller, lambda: subject._read_inbox())
        subject, waiting = WiredSeat(watch, _TOKEN, link), watch.waiting
        with closing(subject), socket.socket(socket.AF_UNIX) as peer:
            peer.connect(port.endpoint.removeprefix("ipc://"))
            peer.setblocking(False)

            def send(data: bytes) -> None:
                """Returns once the referee has read all that it is going to."""
                while True:
                    with suppress(BlockingIOError):
                        data = data[peer.send(data) :] if data else data
                    if not poller.run(0):
                        return

            yield subject, waiting, send, peer


def rules(rng: Random) -> str:
    """A check changes nothing, and a move that passes can be played and stored."""
    state = _random_beginning(rng)
    hints: list[Any] = [*range(1, 8)]
    for index in state.pending():
        hints += _words(state.start_view(index))
    accepted = 0
    for _ in range(rng.randrange(_MOST_STEPS)):
        if not state.pending():
            break
        moves = {index: state.substitute(index)[0] for index in state.pending()}
        hints = [*dict.fromkeys(hints + _words([*moves.values()]))]
        before = pickle.dumps(state)
        for index in moves:
            move = inputs.value(rng, rng.choice([hints, [h for h in hints if type(h) is str]]))
            if move is None:
                continue
            if (problem := state.check(index, move)) is None:
                moves[index] = move
                accepted += 1
            else:
                _check_reason(problem)
        assert pickle.dumps(state) == before
        Recorder().add_step([*moves.values()])
        advance(state, moves, [])
        for index in state.pending():
            encode(state.act_view(index))
    return "accepted" if accepted else "refused"


def _random_beginning(rng: Random) -> State:
    game = find_game(rng.choice(game_names()))
    settings = {setting.name: setting.default for setting in game.competition_settings}
    divisions = game.divisions([Entrant(team) for team in "abcd"], settings)
    lineups = [lineup for division in divisions for lineup in division.lineups]
    fewest = min(len(lineup.sides) for lineup in lineups)
    lineup = rng.choice([lineup for lineup in lineups if len(lineup.sides) <= 2 * fewest])
    return game.begin(lineup, Chance(str(rng.random())))


def _words(value: Any) -> list[Any]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [word for item in items for word in _words(item)]
    return [] if value is None else [value]


def _check_reason(text: str) -> None:
    """It goes back to the bot, and into the results."""
    assert 0 < len(text) <= _LONGEST_REASON and text.encode(), text[:1000]


TARGETS = {target.__name__: target for target in (codec, stream, seat, rules, reply)}
