"""Play trusted Python bots in one process, through the referee's own games and views.

It is for tuning, and gives the same games as `hushroom play` with the same seed as long as bots
draw from `self.rng` and share no globals. There is no clock and no isolation, so it never feeds
standings.

    python -m scripts.inprocess escape champion --games 1000 --seed 1 players=10
"""

import argparse
import importlib
import json
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hushroom.games.chance import deal_chance, seat_seed
from hushroom.games.registry import find_game
from hushroom.games.state import advance
from hushroom_protocol import messages
from hushroom_sdk import Bot
from hushroom_sdk.session import Session

Tamper = Callable[[int, int], bool]
"""Given a turn and a seat, whether to replace that move as the referee would after a fault."""


@dataclass(frozen=True)
class Played:
    outcome: str
    scores: list[float | None]
    steps: list[list[Any]]
    """For each step, the moves of the seats that were asked."""
    faults: list[str]


def play(
    bots: Sequence[type[Bot]],
    seed: str,
    deal: int,
    tamper: Tamper | None = None,
    **settings: Any,
) -> Played:
    """One game, with one bot class for each side. Deals count from 1, as they do in `play`."""
    game = find_game(bots[0].game)
    defaults = {setting.name: setting.default for setting in game.play_settings}
    lineup = game.lineup([str(side) for side in range(len(bots))], defaults | settings)
    state = game.begin(lineup, deal_chance(seed, deal))
    sessions = [Session([bots[side]], forgiving=False) for side in lineup.sides]
    for seat, session in enumerate(sessions):
        own_seed = seat_seed(seed, deal, seat)
        session.handle(messages.start(game.name, own_seed, None, state.start_view(seat)))

    steps: list[list[Any]] = []
    faults: list[str] = []
    fault_counts: Counter[int] = Counter()
    while pending := state.pending():
        moves, lost = {}, []
        for seat in pending:
            reply = sessions[seat].handle(messages.act(0, state.turn, None, state.act_view(seat)))
            assert reply is not None
            move = reply["move"]
            problem = reply["error"] if move is None else state.check(seat, move)
            if problem:
                faults.append(f"seat {seat}, turn {state.turn}: {problem}")
                fault_counts[seat] += 1
                if fault_counts[seat] == state.max_faults:
                    lost.append(seat)
            if problem or (tamper and tamper(state.turn, seat)):
                move = state.substitute(seat)[0]
            moves[seat] = move
        steps.append(list(moves.values()))
        advance(state, moves, lost)

    outcome = state.outcome()
    for seat, session in enumerate(sessions):
        session.handle(messages.end(outcome.name, outcome.scores[seat], state.end_view(seat)))
    return Played(outcome.name, list(outcome.scores), steps, faults)


def bundled(game: str, name: str) -> type[Bot]:
    """The class of a bundled bot: the last one that its module defines or exports."""
    module = importlib.import_module(f"hushroom_bots.{game}.{name}".replace("-", "_"))
    classes = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Bot)
        and value.__module__.startswith(module.__name__)
    ]
    return classes[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description="Play bundled bots in one process.")
    parser.add_argument("game")
    parser.add_argument("words", nargs="+", metavar="BOT|SETTING=VALUE")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", default="tuning")
    arguments = parser.parse_intermixed_args()
    pairs = [word.split("=", 1) for word in arguments.words if "=" in word]
    settings = {key: json.loads(value) if value.isdigit() else value for key, value in pairs}
    bots = [bundled(arguments.game, word) for word in arguments.words if "=" not in word]

    scores, faults = [], 0
    for deal in range(1, arguments.games + 1):
        played = play(bots, arguments.seed, deal, **settings)
        faults += len(played.faults)
        if played.scores[0] is not None:
            scores.append(played.scores[0])
    error = statistics.stdev(scores) / len(scores) ** 0.5 if len(scores) > 1 else float("nan")
    print(f"first bot: mean {statistics.mean(scores):.3f}, standard error {error:.3f}", end="")
    print(f", {len(scores)} games, {faults} faults")


if __name__ == "__main__":
    main()
