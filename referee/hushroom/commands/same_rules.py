"""Games that are added to a results file must be played by the rules of those that it holds.

An author may forget to raise the game's version, and most edits to its source change nothing. So
the test is of behaviour: stored games must come out as they did, and tell the seats what they did.
"""

import hashlib
import math
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.games.mistakes import mistake_behind
from hushroom.match.record import measures_of
from hushroom.match.replay import DoesNotFit, Replay, as_sent
from hushroom.results.queries import one_game_of_each_kind, size_of
from hushroom.results.reader import Results, StoredGame, open_results
from hushroom.results.store import Store

MOST_MOVES = 200_000
_MOVES_TO_READ_A_GAME = 20
_GAMES_WITH_VIEWS, _MESSAGES_OF_EACH = 3, 300
_PROTOCOLS = {"type", "id", "time_ms", "move_time_ms", "seed", "game", "score", "outcome"}


@contextmanager
def same_rules(store: Store, game: Game) -> Iterator[None]:
    """Refuses other rules. If games are added, it notes what the next run must find again."""
    before = 0 if store.is_new else store.game_count()
    if not store.is_new and store.meta("game") == game.name and not store.meta("closed"):
        if not store.last_deal():
            store.note(game_version=game.version)
        elif change := change_of_rules(store):
            raise InputError(
                f"{game.title} has changed since this results file was begun: {change}. Old and "
                "new games cannot be ranked together. Give a new --out to play everybody by the "
                "new rules, or install the game as it was to go on with this file."
            )
    try:
        yield
    finally:
        with suppress(Exception):  # whatever stopped the run matters more
            if not store.is_new and store.game_count() != before and not store.meta("views"):
                games = islice(_sample(store), _GAMES_WITH_VIEWS)
                views = [[each.id, _moves(each), _views(store, each)] for each in games]
                store.note(game_version=game.version, views=views)


def discard_if_stale(path: Path) -> None:
    """For a file of our own, which nobody would know to delete."""
    with suppress(InputError):
        with open_results(path) as results:
            is_stale = change_of_rules(results)
        if is_stale:
            path.unlink()


def change_of_rules(results: Results) -> str | None:
    if change := results.change_of_version():
        return change
    try:
        for game in _sample(results):
            if change := _change_in(results, game):
                return f"in game {game.id}, {change}"
        for number, moves, then in results.meta("views", ()):
            with suppress(InputError):  # its batch may have been played again since
                if _moves(game := results.stored_game(number)) == moves:
                    now = _views(results, game)
                    if keys := [key for key in then | now if then.get(key) != now.get(key)]:
                        return f"seats are told something else under {', '.join(keys)}"
    except Exception as error:
        if mistake := mistake_behind(error):
            return (
                f"a stored game can no longer be played.\n{mistake.args[0]}\nSo it is another game"
            )
        raise
    return None


def _sample(results: Results) -> Iterator[StoredGame]:
    """Every game, or as many as `MOST_MOVES` allows, the rare kinds first."""
    rest, left, seen = [*results.game_ids()], MOST_MOVES, set()
    random.Random(0).shuffle(rest)
    for number in chain(one_game_of_each_kind(results), rest):
        if number not in seen and left > 0:
            seen.add(number)
            left -= _MOVES_TO_READ_A_GAME
            if (moves := size_of(results, number)[1]) <= left:
                left -= moves
                yield results.stored_game(number)


def _change_in(results: Results, game: StoredGame) -> str | None:
    record, replay = game.record, Replay(results.recording(game))
    faults = {(fault.step, fault.seat) for fault in record.faults}
    try:
        stored = record.steps()
        for step in replay.steps():
            for (seat, move), then in zip(step.moves.items(), next(stored), strict=True):
                if seat in step.faults and (step.number, seat) not in faults:
                    return f"a move of turn {replay.state.turn} is no longer legal"
                if move != then and _plainly(as_sent(move)) != _plainly(then):
                    return f"the substitute on turn {replay.state.turn} is another"
        if next(stored, None) is not None:
            return "the game now ends sooner"
    except DoesNotFit:
        return "other seats are now asked to move"
    except zlib.error:
        return None  # damage is for `audit` to report
    name, scores = replay.state.outcome()
    if name != record.outcome:
        return f"the outcome was {record.outcome!r} and would now be {name!r}"
    if not _are_close(record.scores, scores := as_sent([*scores])):
        return f"the scores were {record.scores[:8]} and would now be {scores[:8]}"
    measures = measures_of(replay.state, len(scores))
    for measure, then in record.measures.items():
        if not _are_close(then, measures.get(measure, ())):
            return f"the measure {measure!r} is another"
    return None


def _are_close(then: Sequence[float | None], now: Sequence[float | None]) -> bool:
    """Another machine's mathematics may differ in the last digit."""
    return len(then) == len(now) and all(
        a == b or (a is not None and b is not None and math.isclose(a, b, abs_tol=1e-9))
        for a, b in zip(then, now, strict=True)
    )


def _moves(game: StoredGame) -> list[int]:
    return [game.batch.id, game.record.deal, zlib.crc32(game.record.packed_moves)]


def _views(results: Results, game: StoredGame) -> dict[str, str]:
    """For each of the game's keys, a digest of what its first messages hold there."""
    told = defaultdict(list)
    exchanges = results.recording(game).transcripts(range(len(game.lineup.sides)))
    for _, (message, _, _) in islice(exchanges, _MESSAGES_OF_EACH):
        for key in message.keys() - _PROTOCOLS if message["type"] != "fault" else ():
            told[f"`{key}`"].append(_plainly(message[key]))
    return {key: hashlib.sha256(repr(told[key]).encode()).hexdigest()[:16] for key in sorted(told)}


def _plainly(value: Any) -> str:
    """Without what may differ between processes or machines: order, and a float's last digits."""
    if isinstance(value, dict):
        return _plainly([[key, item] for key, item in value.items()])
    if isinstance(value, list):
        return f"[{','.join(sorted(map(_plainly, value)))}]"
    return f"{round(value, 9) + 0.0:.6g}" if isinstance(value, float) else repr(value)
