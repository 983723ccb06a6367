"""Game after game of one lineup, which pause whenever a learner is asked."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hushroom.commands.named_bots import NamedBot, load_here, team_names
from hushroom.errors import InputError
from hushroom.games import Game
from hushroom.games.chance import new_seed
from hushroom.games.registry import find_game
from hushroom.match.conditions import Conditions
from hushroom.match.match import Match, Setup, Step, play_with_pauses
from hushroom.match.seat import Answer, Seat
from hushroom.seats.in_process import InProcess, InProcessTable
from hushroom.seats.table import Seating
from hushroom.text import counted
from hushroom.userfiles import check_settings
from hushroom_protocol import Message, Move
from hushroom_sdk.learning.encoding import Encoding
from hushroom_sdk.learning.games import ENCODINGS


class Request(NamedTuple):
    """What the user asked `environment` for."""

    game: str
    bots: NamedBot | Sequence[NamedBot | None] | None
    settings: Mapping[str, Any]
    render_mode: str | None


class Learner:
    """A seat whose moves come from outside. All that it shows comes from its own messages."""

    next_id, clocked = 1, False
    encoding: Encoding

    def __init__(self, seat: int, game: Game, waiting: deque["Learner"]) -> None:
        self.seat, self.name = seat, f"player_{seat}"
        self.move: Any = None
        self.terminated = self.truncated = False
        self._sign, self._waiting = -1.0 if game.lower_is_better else 1.0, waiting
        self._rewarded: float = 0
        self._info: dict[str, Any] = {}

    def tell(self, message: Message) -> None:
        if message["type"] == "start":
            self.encoding = ENCODINGS[message["game"]](message)
            self._rewarded, self._info = 0, {}
            self.terminated = self.truncated = False
        elif message["type"] == "fault":
            self._info["fault"] = message["message"]
        else:
            self.encoding.read_end(message)
            self._info["outcome"] = message["outcome"]
            self.truncated = message["score"] is None
            self.terminated = not self.truncated

    def ask(self, request: Message, allowed_ms: int | None) -> None:
        self.encoding.read_request(request)
        self._waiting.append(self)

    def answer(self) -> Answer:
        return Answer(Move(0, self.move, None))

    def take(self, action: Any) -> bool:
        """Whether that completes its move."""
        try:
            self.move = self.encoding.take(action)
        except ValueError as error:
            raise InputError(f"{self.name}: {error}") from None
        return self.move is not None

    def news(self) -> tuple[float, dict[str, Any]]:
        """Its reward and its info, since this was last called."""
        gain, self._rewarded = self.encoding.score - self._rewarded, self.encoding.score
        info, self._info = self._info, {}
        return self._sign * gain or 0.0, info


class Episodes:
    def __init__(self, request: Request) -> None:
        self.game = game = find_game(request.game)
        if game.name not in ENCODINGS:
            raise InputError(f"Only {' and '.join(ENCODINGS)} have environments.")
        if request.render_mode not in (None, "ansi"):
            raise InputError(f'render_mode is {request.render_mode!r}, but it can only be "ansi".')
        settings = check_settings(request.settings, game.play_settings, "`{}`".format)
        listed = request.bots if isinstance(request.bots, list | tuple) else [request.bots]
        self._lineup = game.open_lineup(settings, mixed=any(bot is not None for bot in listed))
        bots = _for_each_seat(request.bots, len(self._lineup.sides))
        loaded = {bot: load_here(bot, game) for bot in dict.fromkeys(bots) if bot is not None}
        players = [InProcess(()) if bot is None else loaded[bot] for bot in bots]
        self._table = InProcessTable(Seating(Conditions(), players))
        self._bot_seats = [seat for seat, bot in enumerate(bots) if bot is not None]
        self.waiting: deque[Learner] = deque()
        """Those that have been asked. It is empty when no game is in progress."""
        self.learners = [Learner(s, game, self.waiting) for s, b in enumerate(bots) if b is None]
        self._narrates = request.render_mode is not None
        self._story: list[str] = []
        self._steps: Iterator[Step | None] = iter(())
        self._setup, self._deal = self._setup_for(new_seed()), 0

    def blank(self) -> Encoding:
        """For its sizes, which are needed before any game."""
        start = Match(self._setup, 0).start(0, 1, clocked=False)
        return ENCODINGS[self.game.name](start)

    def begin(self, seed: int | None) -> None:
        """The deals are those that `play` has for that seed, in order."""
        if seed is not None:
            self._setup, self._deal = self._setup_for(str(seed)), 0
        self._deal += 1
        self._match = Match(self._setup, self._deal)
        seats: dict[int, Seat] = {learner.seat: learner for learner in self.learners}
        seats |= self._table.fill(self._bot_seats, self._deal)
        self._steps = play_with_pauses(self._match, seats)
        self._story = self._match.state.narrate_start() if self._narrates else []
        self.advance()

    def advance(self) -> None:
        """Play the learners' moves, and go on until one is asked again or the game ends."""
        self.waiting.clear()
        try:
            with self._table:  # which gives the caller its global generators back
                for step in self._steps:
                    if step is None and self.waiting:
                        break
                    if step and self._narrates:
                        self._story += self._match.state.narrate(step.moves)
        except BaseException:  # a bot's, which ends this game
            self.waiting.clear()
            raise

    def next_learner(self) -> Learner:
        if not self.waiting:
            raise InputError("No game is in progress. Call reset() to begin one.")
        return self.waiting[0]

    def act(self, action: Any) -> bool:
        """For the next learner. Returns whether the game moved on."""
        if self.next_learner().take(action):
            self.waiting.popleft()
            if not self.waiting:
                self.advance()
                return True
        return False

    def render(self) -> str | None:
        return "\n".join(self._story) if self._narrates else None

    def _setup_for(self, seed: str) -> Setup:
        return Setup(self.game.name, self._lineup, seed, Conditions())


def _for_each_seat(bots: Any, seats: int) -> Sequence[NamedBot | None]:
    listed = bots if isinstance(bots, list | tuple) else [None] + [bots] * (seats - 1)
    if len(listed) != seats or None not in listed:
        raise InputError(
            f"The game has {counted(seats, 'seat')}, so `bots` needs one item for each: a bot, or "
            "None for a learner. At least one must be None."
        )
    for bot in listed:
        if bot is not None:
            team_names([bot])  # which refuses what is not a bot
    return listed
