"""Games between bots that the user names, as `play` and `compare` have them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from itertools import count
from os import PathLike
from pathlib import Path

from hushroom.commands.progress import Display
from hushroom.commands.settings import RunOptions, Settings
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import InputError
from hushroom.games import Division, Game, Lineup
from hushroom.games.settings import setting
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.workspace import Workspace
from hushroom.match.match import Setup
from hushroom.match.record import EXTERNAL, HUMAN
from hushroom.results.reader import Team
from hushroom.results.store import BatchPlan, Store, open_store
from hushroom.running.jobs import Batch
from hushroom.running.loop import Finished, play_and_store
from hushroom.running.observer import Observer
from hushroom.running.pool import InlinePool, LocalPool, Pool
from hushroom.running.schedule import MOST_GAMES
from hushroom.seats.external import External
from hushroom.seats.table import Player
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names, bundled_script
from hushroom.submissions.intake import team_name
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.unusable import Unusable
from hushroom.userfiles import suggestion

NamedBot = str | PathLike[str] | type
"""A bundled bot's name or a path. In one process it may be a class."""
_NOT_ISOLATED = "In one process, nothing is isolated or timed: the bots can reach all that you can."


@dataclass(frozen=True)
class FriendlyOptions(RunOptions):
    games: int = setting(1, "how many games to play", 1, MOST_GAMES)
    out: str | None = setting(None, "keep the games in this new file")
    in_process: bool = setting(False, "play Python bots in this process: no sandbox and no clock")


@dataclass(frozen=True)
class Friendly:
    game: Game
    settings: Settings[FriendlyOptions]
    division: Division
    players: Mapping[str, Player]
    snapshots: dict[str, Snapshot]
    pool: Pool
    store: Store
    observer: Observer

    @property
    def teams(self) -> dict[str, Team]:
        labels = {team: snapshot.manifest.name for team, snapshot in self.snapshots.items()}
        return {t: Team(t, bot=p.hash, label=labels.get(t, "")) for t, p in self.players.items()}

    def play(self, plans: Iterable[BatchPlan], *, echo: bool = False) -> Iterator[Finished]:
        store, conditions, lineups = self.store, self.settings.conditions, self.division.lineups
        games = self.settings.options.games
        kept = {"games": games, **asdict(conditions), **lineups[0].options}
        if by_hand := [each for each in self.players.values() if isinstance(each, External)]:
            kept["external_clock"] = by_hand[0].clocked
        store.begin("play", self.game.name, self.settings.options.seed_or_new(), kept)
        archives = {each.hash: each.archive for each in self.snapshots.values()}
        store.set_field(self.teams.values(), archives, [self.division], ())
        self.observer.status(self.game.title)
        self.observer.expect(games * len(lineups))

        def job(plan: BatchPlan) -> Batch:
            setup = Setup(self.game.name, plan.lineup, store.seed, conditions)
            return Batch(setup, [self.players[t] for t in plan.lineup.teams], plan.deals, echo=echo)

        return play_and_store(plans, job, self.pool, store, self.observer)


def team_names(bots: Sequence[NamedBot]) -> list[str]:
    """A bot that is named twice gets a suffix the second time."""
    for bot in bots:
        if not isinstance(bot, str | PathLike | type):
            raise InputError(f"{bot!r} is not a bot. Give a name, a path, or a bot's class itself.")
        if isinstance(bot, str) and bot.partition("+")[0] == HUMAN and not Path(bot).exists():
            raise InputError(
                f"`{HUMAN}` plays in a browser. Give these bots to `hushroom watch` instead."
            )
    return told_apart(b.__name__ if isinstance(b, type) else team_name(Path(b)) for b in bots)


def told_apart(wanted: Iterable[str]) -> list[str]:
    names: list[str] = []
    for name in wanted:
        suffixed = (f"{name}-{number}" if number > 1 else name for number in count(1))
        names.append(next(candidate for candidate in suffixed if candidate not in names))
    return names


@contextmanager
def open_new_store(out: Path | None) -> Iterator[Store]:
    with open_store(out) as store:
        if not store.is_new:
            raise InputError(f"{out} already holds results. Give a new --out, or delete that file.")
        yield store


@contextmanager
def open_friendly(
    game: Game,
    bots: Sequence[NamedBot],
    lineups: Sequence[Lineup],
    settings: Settings[FriendlyOptions],
    external: External | None = None,
    most_tables: int = MOST_GAMES,
    verbose: bool = False,
) -> Iterator[Friendly]:
    options, named = settings.options, dict(zip(team_names(bots), bots, strict=True))
    out = Path(options.out) if options.out else None
    snapshots: dict[str, Snapshot] = {}
    players: Mapping[str, Player]
    bar = not (options.in_process or EXTERNAL in bots)
    with Display(verbose=verbose, bar=bar) as display, ExitStack() as stack:
        store = stack.enter_context(open_new_store(out))
        if options.in_process:
            from hushroom.seats.in_process import InProcessTable, load

            if options.sandbox == "required":
                raise InputError("--in-process has no sandbox. Leave out --sandbox required.")
            display.note(_NOT_ISOLATED)
            players = {team: load(_source(bot, game), game.name) for team, bot in named.items()}
            pool: Pool = InlinePool(InProcessTable, display.hear)
        else:
            seats = max(len(lineup.sides) for lineup in lineups)
            workers = workers_that_fit(seats, min(most_tables, options.worker_count))
            private = [out.parent] if out else []
            workspace = stack.enter_context(open_workspace_for(options.sandbox, display, private))
            ready = {b: prepare(b, game, workspace, display, external) for b in dict.fromkeys(bots)}
            players = {team: ready[bot][0] for team, bot in named.items()}
            snapshots = {team: own for team, bot in named.items() if (own := ready[bot][1])}
            pool = stack.enter_context(LocalPool(workspace, workers, display.hear))
        division = Division("play", game.title, tuple(lineups), labels=game.labels(lineups[0]))
        yield Friendly(game, settings, division, players, snapshots, pool, store, display)


def prepare(
    bot: NamedBot, game: Game, workspace: Workspace, observer: Observer, external: External | None
) -> tuple[Player, Snapshot | None]:
    if bot == EXTERNAL:
        return external or External(), None
    if isinstance(bot, type):
        raise InputError(
            f"{bot.__name__} is a class, which cannot be sent to a sandbox. "
            "Add in_process=True, or give the bot's file."
        )
    observer.status(f"building {bot}")
    try:
        snapshot = snapshot_of(bot if isinstance(bot, str) else Path(bot), game, workspace)
        return build(snapshot, workspace), snapshot
    except Unusable as problem:
        raise Unusable(f"{bot} cannot play. {problem.reason}", problem.output) from None


def _source(bot: NamedBot, game: Game) -> type | Path:
    """For play in one process."""
    if isinstance(bot, type):
        return bot
    if bot in (bundled := bundled_names(game.name)):
        return bundled_script(game.name, str(bot))
    if not (path := Path(bot)).exists() and bot != EXTERNAL:
        hint = suggestion(str(bot), bundled) if bundled else ""
        raise InputError(f"There is no file {str(bot)!r}, and no such bundled bot. {hint}".strip())
    file = path / "bot.py" if path.is_dir() else path
    if file.suffix != ".py" or not file.is_file():
        raise InputError(
            f"{bot} cannot play in this process. Give a Python file, a folder with a bot.py or a "
            "bundled bot, or leave out --in-process."
        )
    return file.resolve()
