"""Games between bots that the user names, as `play`, `compare` and `tune` have them."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from hushroom.commands.course import COMPETITION_HELP
from hushroom.commands.named_bots import NamedBot, is_external, load_here, prepare, team_names
from hushroom.commands.progress import Display
from hushroom.commands.same_rules import same_rules
from hushroom.commands.settings import RunOptions, Settings, try_files
from hushroom.commands.workspace import open_workspace_for
from hushroom.errors import InputError
from hushroom.games import Division, Game, Lineup
from hushroom.games.settings import setting
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.written import Keeping
from hushroom.match.match import Setup
from hushroom.results.reader import Team
from hushroom.results.store import BatchPlan, Store, open_store
from hushroom.running.jobs import Batch
from hushroom.running.loop import Finished, play_and_store
from hushroom.running.observer import Observer
from hushroom.running.pool import InlinePool, LocalPool, Pool
from hushroom.running.schedule import MOST_GAMES
from hushroom.seats.external import External
from hushroom.seats.table import Player
from hushroom.submissions.snapshot import Snapshot

_NOT_ISOLATED = "In one process, nothing is isolated or timed: the bots can reach all that you can."


@dataclass(frozen=True)
class FriendlyOptions(RunOptions):
    games: int = setting(1, "how many games to play", 1, MOST_GAMES)
    out: str | None = setting(None, "keep the games in this new file")
    competition: str | None = setting(None, COMPETITION_HELP)
    in_process: bool = setting(False, "play Python bots in this process: no sandbox and no clock")


@dataclass(frozen=True)
class Friendly:
    game: Game
    settings: Settings[FriendlyOptions]
    players: Mapping[str, Player]
    snapshots: dict[str, Snapshot]
    pool: Pool
    store: Store
    observer: Observer
    divisions: Sequence[Division] = ()

    @property
    def teams(self) -> dict[str, Team]:
        labels = {team: snapshot.manifest.name for team, snapshot in self.snapshots.items()}
        return {t: Team(t, bot=p.hash, label=labels.get(t, "")) for t, p in self.players.items()}

    @property
    def lineups(self) -> list[Lineup]:
        return [lineup for division in self.divisions for lineup in division.lineups]

    def with_lineups(self, lineups: Iterable[Lineup]) -> "Friendly":
        """Each is played once, in a division for its settings."""
        groups: dict[str, dict[str, Lineup]] = defaultdict(dict)
        for lineup in lineups:
            groups[repr(lineup.options)][repr(lineup)] = lineup
        divisions = []
        for number, group in enumerate(groups.values(), 1):
            labels, name, title = (
                self.game.labels(next(iter(group.values()))),
                "play",
                self.game.title,
            )
            if len(groups) > 1:
                name = f"play-{number}"
                title = ", ".join([title, *(f"{key} {value}" for key, value in labels.items())])
            divisions.append(Division(name, title, tuple(group.values()), labels))
        return replace(self, divisions=divisions)

    def begin(self, kind: str = "play") -> None:
        options = self.settings.options
        kept = {
            "games": options.games,
            **asdict(self.settings.conditions),
            **self.lineups[0].options,
        }
        if by_hand := [each for each in self.players.values() if isinstance(each, External)]:
            kept["external_clock"] = by_hand[0].clocked
        self.store.begin(kind, self.game.name, options.seed_or_new(), kept)
        self.observer.status(self.game.title)

    def play(
        self, plans: Iterable[BatchPlan], *, echo: bool = False, keeping: Keeping | None = None
    ) -> Iterator[Finished]:
        store, conditions = self.store, self.settings.conditions
        archives = {each.hash: each.archive for each in self.snapshots.values()}
        store.set_field(self.teams.values(), archives, self.divisions)
        store.note(parameters={t: p.parameters for t, p in self.players.items() if p.parameters})

        def job(plan: BatchPlan) -> Batch:
            setup = Setup(self.game.name, plan.lineup, store.seed, conditions)
            players = [self.players[team] for team in plan.lineup.teams]
            return Batch(setup, players, plan.deals, echo=echo, keeping=keeping)

        return play_and_store(plans, job, self.pool, store, self.observer)


@contextmanager
def open_new_store(out: Path | None, resumes: str | None = None) -> Iterator[Store]:
    """Or one of the kind that the command `resumes`. A run that stores no game leaves no file."""
    is_barren = False
    try:
        with open_store(out) as store:
            if not (was_new := store.is_new) and store.meta("kind") != resumes:
                raise InputError(
                    f"{out} already holds results. Give a new --out, or delete that file."
                )
            try:
                yield store
            except BaseException:
                with suppress(sqlite3.Error):
                    is_barren = was_new and not store.is_new and not store.last_deal()
                raise
    finally:
        for ending in ("", "-wal", "-shm") if out and is_barren else ():
            Path(f"{out}{ending}").unlink(missing_ok=True)


@contextmanager
def open_friendly(
    game: Game,
    bots: Sequence[NamedBot],
    lineups: Sequence[Lineup],
    settings: Settings[FriendlyOptions],
    external: External | None = None,
    most_tables: int = MOST_GAMES,
    verbose: bool = False,
    resumes: str | None = None,
) -> Iterator[Friendly]:
    options, named = settings.options, dict(zip(team_names(bots), bots, strict=True))
    try_files(game, lineups[:1])
    out = Path(options.out) if options.out else None
    snapshots: dict[str, Snapshot] = {}
    bar = not (options.in_process or any(map(is_external, bots)))
    with Display(verbose=verbose, bar=bar) as display, ExitStack() as stack:
        store = stack.enter_context(open_new_store(out, resumes))
        if resumes and out:
            stack.enter_context(same_rules(store, game))
        if options.in_process:
            from hushroom.seats.in_process import InProcessTable

            if options.sandbox == "required":
                raise InputError("--in-process has no sandbox. Leave out --sandbox required.")
            display.note(_NOT_ISOLATED)
            players = {team: load_here(bot, game) for team, bot in named.items()}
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
        friendly = Friendly(game, settings, players, snapshots, pool, store, display)
        yield friendly.with_lineups(lineups)
