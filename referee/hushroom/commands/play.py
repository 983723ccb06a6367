"""A few games between bots that the user names: `play` and `compare`."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count, tee
from pathlib import Path
from typing import Any, NamedTuple

from hushroom.commands.settings import conditions_from, worker_count
from hushroom.errors import InputError
from hushroom.games import Division, Game, Lineup
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import GameRecord
from hushroom.results.reader import Team
from hushroom.results.store import Store, open_store
from hushroom.running.jobs import Batch
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, in_order
from hushroom.running.schedule import batches_of
from hushroom.seats.external import External
from hushroom.submissions.build import build
from hushroom.submissions.intake import team_name
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.unusable import Unusable

EXTERNAL = "external"
_BATCH_SIZE = 100


class Contender(NamedTuple):
    team: str
    snapshot: Snapshot | None
    program: Program | External


def team_names(bots: Sequence[str]) -> list[str]:
    """A bot that is named twice gets a suffix the second time."""
    names: list[str] = []
    for name in map(team_name, bots):
        suffixed = (f"{name}-{number}" if number > 1 else name for number in count(1))
        names.append(next(candidate for candidate in suffixed if candidate not in names))
    return names


def prepare(
    bots: Sequence[str], game: Game, workspace: Workspace, observer: Observer, external: External
) -> list[Contender]:
    """Snapshot and build each BOT argument."""
    ready: dict[str, tuple[Snapshot | None, Program | External]] = {EXTERNAL: (None, external)}
    for bot in bots:
        if bot not in ready:
            observer.status(f"building {bot}")
            try:
                snapshot = snapshot_of(bot, game, workspace)
                ready[bot] = snapshot, build(snapshot, workspace)
            except Unusable as problem:
                raise Unusable(f"{bot} cannot play. {problem.reason}", problem.output) from None
    return [Contender(name, *ready[bot]) for name, bot in zip(team_names(bots), bots, strict=True)]


@contextmanager
def open_new_store(out: Path | None, workspace: Workspace) -> Iterator[Store]:
    """Without `out`, the games are kept only as long as the workspace."""
    with open_store(out or workspace.root / "play.hushroom") as store:
        if not store.is_new:
            raise InputError(f"{out} already holds results. Give a new --out, or delete that file.")
        yield store


def begin_friendly(
    game: Game,
    lineups: Sequence[Lineup],
    contenders: Sequence[Contender],
    values: Mapping[str, Any],
    workspace: Workspace,
    store: Store,
) -> tuple[Division, dict[str, Team]]:
    """Store the settings and the bots. The lineups all have the same options."""
    by_hand = [each.program for each in contenders if isinstance(each.program, External)]
    settings = {"games": values["games"], **asdict(conditions_from(values)), **lineups[0].options}
    settings |= {"external_clock": by_hand[0].clocked} if by_hand else {}
    teams = {
        team: Team(team, bot=program.hash, label=snapshot.manifest.name if snapshot else "")
        for team, snapshot, program in contenders
    }
    division = Division("play", game.title, tuple(lineups), labels=game.labels(lineups[0]))
    store.begin("play", game.name, values["seed"], settings)
    store.note(isolation=workspace.isolation)
    store.set_field(teams.values(), [c.snapshot for c in contenders if c.snapshot], [division], ())
    return division, teams


def play_friendly(
    game: Game,
    lineup: Lineup,
    contenders: Sequence[Contender],
    values: Mapping[str, Any],
    workspace: Workspace,
    store: Store,
    observer: Observer,
    on_game: Callable[[GameRecord], None],
) -> float:
    """Play and store `values["games"]` games. Returns the busiest worker's seconds of play."""
    programs = [contender.program for contender in contenders]
    by_hand = any(isinstance(program, External) for program in programs)
    conditions = conditions_from(values)
    division, teams = begin_friendly(game, [lineup], contenders, values, workspace, store)

    # A bot that was launched by hand plays every game, and nobody wants to launch it twice.
    size = values["games"] if by_hand else _BATCH_SIZE
    plans, same_plans = tee(batches_of(division, teams, values["games"], size))
    echo = not values["quiet"]
    jobs = (
        Batch(game.name, lineup, programs, values["seed"], plan.deals, conditions, echo=echo)
        for plan in same_plans
    )
    batches = -(-values["games"] // size)
    workers = workers_that_fit(len(lineup.sides), min(batches, worker_count(values)))
    seconds: dict[Hashable, float] = defaultdict(float)
    observer.status(game.title)
    observer.expect(values["games"])
    with LocalPool(workspace, workers, observer.hear) as pool:
        for key, (played, worker) in enumerate(in_order(pool, jobs)):
            store.add(next(plans), played)
            seconds[worker] += played.play_seconds
            for record in played.games:
                on_game(record)
            observer.finished(key, len(played.games))
    store.note(complete=True)
    return max(seconds.values())
