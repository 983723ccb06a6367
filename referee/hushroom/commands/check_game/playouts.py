"""Random games to examine. The game's `random` bot plays them, in this process."""

import random
import reprlib
import traceback
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hushroom.commands.named_bots import load_here
from hushroom.games import Game, Lineup, State
from hushroom.games.chance import deal_chance
from hushroom.games.mistakes import GameMistake
from hushroom.games.state import Steps
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match, Setup, play
from hushroom.match.replay import Overheard, Recording, as_sent
from hushroom.match.seat import Answer, Failure, Seat, Wrapper
from hushroom.match.vetting import vetted_substitute
from hushroom.seats.in_process import InProcessTable, load
from hushroom.seats.table import Player, Seating
from hushroom.submissions.bundled import bundled_script, generic_script
from hushroom_protocol import Message

_MOVES_FOR_A_LINEUP = 3000
_MOST_MOVES = 200_000
_STAGED = Failure("timeout", "had its move set aside by `check-game`")


class Playout(NamedTuple):
    recording: Recording
    steps: Steps
    sent: list[tuple[int, Message]]

    def begin(self, game: Game) -> State:
        setup, record, _ = self.recording
        return game.begin(setup.lineup, deal_chance(setup.seed, record.deal))


def must_end(game: Game, lineup: Lineup, seed: str) -> None:
    """With substitutes alone, as when every bot has crashed."""
    state, seats, moves = game.begin(lineup, deal_chance(seed, 1)), range(len(lineup.sides)), 0
    if not isinstance(state, State):
        raise GameMistake(f"`begin` returned {reprlib.repr(state)}. Return your `State`.")
    while True:
        pending = state.pending()
        if not isinstance(pending, Sequence) or len({*pending} & {*seats}) != len(pending):
            raise GameMistake(
                f"`pending` returned {reprlib.repr(pending)}. Return a list of different seats "
                f"from 0 to {seats[-1]}, which is empty once the game is over."
            )
        if not pending:
            return
        _limit(moves := moves + len(pending), state)
        state.apply({seat: vetted_substitute(state.substitute(seat))[0] for seat in pending})


def playouts(game: Game, lineup: Lineup, seed: str, games: int) -> Iterator[Playout]:
    """In every other one, seats fault and die. Long games are played only twice."""
    setup, bot, moves = Setup(game.name, lineup, seed, Conditions()), _random_bot(game), 0
    for deal in range(1, games + 1):
        if deal > 2 and moves > games * _MOVES_FOR_A_LINEUP // 30:
            return
        yield (playout := _play(setup, deal, bot, rough=deal % 2 == 0))
        moves += sum(map(len, playout.steps))


def _random_bot(game: Game) -> Player:
    if bundled_script(game.name, "random").is_file():
        return load_here("random", game)
    return load(generic_script(), game.name)  # its own is in another language


def _play(setup: Setup, deal: int, bot: Player, *, rough: bool) -> Playout:
    match, rng, moves = Match(setup, deal), random.Random(deal) if rough else None, 0
    steps: Steps = []
    sent: list[tuple[int, Message]] = []
    with InProcessTable(Seating(setup.conditions, [bot] * len(setup.lineup.sides))) as table:
        seats = table.fill(match.players(), deal)
        wrapped = {i: Overheard(_Shaky(seat, match, i, rng), i, sent) for i, seat in seats.items()}
        for step in play(match, wrapped):
            for seat, fault in step.faults.items():
                if step.answers[seat].reply is not _STAGED:
                    raise GameMistake(
                        f"The bot `random` faulted on turn {fault.turn}: it {fault.message} "
                        "Mend that bot, or `check`."
                    )
            steps.append({seat: as_sent(move) for seat, move in step.moves.items()})
            _limit(moves := moves + len(step.moves), match.state)
    return Playout(Recording(setup, match.record(), range(len(setup.lineup.sides))), steps, sent)


def _limit(moves: int, state: State) -> None:
    if moves > _MOST_MOVES:
        raise GameMistake(
            f"A game had not ended after {_MOST_MOVES:,} moves, on turn {state.turn}. It must end "
            "however badly it is played: limit the turns, and then return no seats from `pending`."
        )


class _Shaky(Wrapper):
    def __init__(self, seat: Seat, match: Match, index: int, rng: random.Random | None) -> None:
        super().__init__(seat)
        self._match, self._index, self._rng = match, index, rng

    def tell(self, message: Message) -> None:
        self._blaming_the_bot(self.seat.tell, message)

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self._match.vet_request(self._index)
        self._blaming_the_bot(self.seat.ask, request, allowed_ms)

    def answer(self) -> Answer:
        answer, draw = self.seat.answer(), self._rng.random() if self._rng else 1
        # Likelier at first, so that the shortest games have them too.
        odds = 0.02 + 0.2 / (1 + self._match.steps_played)
        return Answer(_STAGED, dead=draw < odds / 2) if draw < 2 * odds else answer

    def _blaming_the_bot(self, method: Any, *arguments: Any) -> None:
        try:
            method(*arguments)
        except Exception as error:
            where = "".join(traceback.format_exception(error, limit=-2)).rstrip()
            raise GameMistake(f"The bot `random` raised an error.\n{where}") from None
