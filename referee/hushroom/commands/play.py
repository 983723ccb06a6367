"""`play`: some games between bots that the user names."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from hushroom.commands.course import Course
from hushroom.commands.friendly import FriendlyOptions, open_friendly
from hushroom.commands.keeping import account_of, keeping_in
from hushroom.commands.named_bots import NamedBot, is_external, team_names
from hushroom.commands.result import Blocks, Result
from hushroom.commands.settings import Flags, read_flags
from hushroom.commands.standings import Standings
from hushroom.commands.terminal import Line
from hushroom.errors import InputError
from hushroom.games import Lineup
from hushroom.games.settings import setting
from hushroom.match.record import EXTERNAL, Fault
from hushroom.results.export import game_json
from hushroom.results.narration import result_line
from hushroom.running.schedule import batches_of
from hushroom.seats.external import External
from hushroom.wire.door import Address

_BATCH_SIZE = 100
_MOST_GAMES_LISTED = 10


@dataclass(frozen=True)
class PlayOptions(FriendlyOptions):
    listen: str | None = setting(
        None, f"[HOST][:PORT]: take `{EXTERNAL}` seats over encrypted TCP (default host: 127.0.0.1)"
    )
    quiet: bool = setting(False, "don't show what bots print, nor their faults as they happen")
    verbose: bool = setting(False, "show all of those, however many there are")


@dataclass(frozen=True)
class KeepOptions(PlayOptions):
    keep: str | None = setting(None, "save the files that each seat wrote in this new folder")


class GameResult(NamedTuple):
    deal: int
    outcome: str
    scores: Sequence[float | None]
    """For each seat."""
    faults: Sequence[Fault]


@dataclass(frozen=True, repr=False)
class PlayResult(Result):
    game: str
    seed: str
    isolation: str
    clock: str
    decisions: int
    play_seconds: float
    """Of the busiest worker."""
    teams: list[str]
    games: list[GameResult]
    standings: list[dict[str, Any]]
    _lineup: Lineup
    _table: Standings

    def to_dict(self) -> dict[str, Any]:
        keys = ("game", "seed", "isolation", "clock", "decisions", "play_seconds", "teams")
        games = [game_json(game.outcome, game.scores, game.faults) for game in self.games]
        return {key: getattr(self, key) for key in keys} | {"games": games}

    def _blocks(self) -> Blocks:
        for game in self.games if len(self.games) <= _MOST_GAMES_LISTED else ():
            yield Line(f"deal {game.deal} {result_line(self._lineup, game.outcome, game.scores)}")
        yield from self._table._blocks()
        yield Line(f"To play the same games again, add --seed {self.seed}", "dim")


def external_of(bots: Sequence[NamedBot], options: PlayOptions, flags: Flags) -> External:
    if options.listen is not None and not any(map(is_external, bots)):
        raise InputError(f"--listen is for seats that you launch. Give `{EXTERNAL}` as a bot.")
    address = None if options.listen is None else Address.parse(options.listen)
    return External(flags.get("move_time") is not None, address)


def play(game: str | None, bots: NamedBot | Sequence[NamedBot], **flags: Any) -> PlayResult:
    """Play some games, with one bot for each side. The keywords are `hushroom play`'s flags."""
    bots = [bots] if isinstance(bots, str | PathLike | type) else [*bots]
    rules = (course := Course(game, bots, flags)).game
    settings = read_flags(course.flags(len(bots)), KeepOptions, rules.play_settings)
    options, lineup = settings.options, rules.lineup(team_names(bots), settings.of_game)
    by_hand, external = any(map(is_external, bots)), external_of(bots, options, flags)
    # A bot that was launched by hand plays every game, and nobody wants to launch it twice.
    size = options.games if by_hand else _BATCH_SIZE
    tables = -(-options.games // size)
    games, decisions = list[GameResult](), 0
    seconds: dict[Hashable, float] = defaultdict(float)
    keeping, files = keeping_in(options.keep, in_process=options.in_process), Counter[str]()
    with open_friendly(rules, bots, [lineup], settings, external, tables, options.verbose) as run:
        run.begin()
        run.observer.expect(options.games)
        plans = batches_of(run.divisions[0], run.teams, options.games, size)
        for played in run.play(plans, echo=not options.quiet, keeping=keeping):
            files.update(played.files)
            seconds[played.worker] += played.play_seconds
            decisions += sum(each.decisions for each in played.games)
            games += (GameResult(g.deal, g.outcome, g.scores, g.faults) for g in played.games)
        run.store.note(complete=True)
        if account := account_of(files, options.keep):
            run.observer.note(account)
        table = Standings(run.store, head_to_head=False)
        facts = rules.name, run.store.seed, table.isolation, table.clock, decisions
        timing = max(seconds.values())
        return PlayResult(*facts, timing, [*lineup.teams], games, table.standings, lineup, table)
