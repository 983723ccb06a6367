"""The function behind `hushroom tune`."""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from hushroom.commands.compare.comparison import decide, read_sizes, refuse_unfit, with_company
from hushroom.commands.compare.result import Tally
from hushroom.commands.course import Course
from hushroom.commands.friendly import Friendly, FriendlyOptions, open_friendly
from hushroom.commands.named_bots import (
    NamedBot,
    manifest_beside,
    split_values,
    team_names,
    values_after,
)
from hushroom.commands.same_rules import discard_if_stale
from hushroom.commands.tune.result import TuneResult
from hushroom.commands.tune.writing import open_defaults
from hushroom.errors import InputError
from hushroom.games import Lineup
from hushroom.games.files import settings_json
from hushroom.games.settings import setting
from hushroom.match.record import side_scores
from hushroom.running.schedule import MOST_GAMES, batches_on
from hushroom.submissions.dependencies import cache_folder
from hushroom.submissions.parameters import Parameter, Value
from hushroom.text import counted, number
from hushroom.userfiles import seconds_in

if TYPE_CHECKING:
    from hushroom.commands.tune.search import Search, Trial

_DEFAULT_TRIALS = 40
_MOST_TRIALS = 2000
_LEAST_WIDTH = 4
_REPEATS_ALLOWED = 20
_BATCH_SIZE = 25
_TEST_DEALS_PER_TRIAL_DEAL = 4


@dataclass(frozen=True)
class TuneOptions(FriendlyOptions):
    games: int = setting(100, "the most deals for one trial", 1, MOST_GAMES)
    out: str | None = setting(None, "keep the games in this file, to search on from it later")
    trials: int | None = setting(None, "how many trials to run (default: 40)", 1, _MOST_TRIALS)
    for_: str | int | None = setting(None, "or search for this long, such as 10m")
    write: bool = setting(False, "if the winner is better, make it the defaults in bot.toml")


def tune(
    bot: NamedBot,
    *,
    game: str | None = None,
    with_: NamedBot | Sequence[NamedBot] = (),
    **flags: Any,
) -> TuneResult:
    """Search for a bot's best parameters, and measure them against its defaults on fresh deals.

    The keywords are `hushroom tune`'s flags. `with_` is --with, and `for_` is --for.
    """
    if not (find_spec("optuna") and find_spec("tomlkit")):
        raise InputError("Tuning needs Optuna. Install it with: pip install 'hushroom[tune]'")
    bots = with_company([bot], with_)
    rules = (course := Course(game, bots, flags)).game
    settings, sizes = read_sizes(course.flags(len(bots), every_size=True), TuneOptions, rules)
    options, (own, *company) = settings.options, team_names(bots)
    seconds = None if options.for_ is None else seconds_in(str(options.for_), "--for")
    most = options.trials or (_DEFAULT_TRIALS if seconds is None else _MOST_TRIALS)
    write = open_defaults(bot) if options.write else None
    lineups = [each for s in sizes for each in rules.compared_lineups([own, own], company, s)]
    what = [rules.name, sizes, asdict(settings.conditions), options.games, options.in_process]
    resumable = not (options.out or options.in_process)
    unfinished = _unfinished_file(bots, [what, options.given_seed]) if resumable else None
    if unfinished:
        discard_if_stale(Path(unfinished))
    kept = replace(settings, options=replace(options, out=options.out or unfinished))
    with open_friendly(rules, bots, lineups, kept, resumes="tune") as friendly:
        tuner = _Tuner(friendly, bot, own, company, sizes, options.write)
        refuse_unfit(friendly)
        width = _begin(friendly, what, scratch=not options.out)
        result = tuner.test(tuner.search(most, seconds, width))
    if unfinished:
        Path(unfinished).unlink()
    if write and result.improved:
        result.written_to = write(result.parameters)
    return result


def _unfinished_file(bots: Sequence[NamedBot], settings: object) -> str | None:
    """Where a search without --out waits for the same command."""
    text = settings_json([str(Path.cwd()), [*map(str, bots)], settings])
    name, folder = hashlib.sha256(text.encode()).hexdigest()[:16], cache_folder()
    return str(folder / "tune" / f"{name}.hushroom") if folder else None


def _begin(friendly: Friendly, settings: object, *, scratch: bool) -> int:
    """Returns how many trials run side by side, which a resumed search must keep."""
    store, options = friendly.store, friendly.settings.options
    bots = [[team, player.hash, player.parameters] for team, player in friendly.players.items()]
    search = json.loads(settings_json([bots, settings]))
    if store.is_new:
        friendly.begin("tune")
        store.note(search=search, width=max(_LEAST_WIDTH, friendly.pool.size))
    elif (
        store.meta("search") == search
        and options.given_seed in (None, store.seed)
        and not options.in_process  # there, nothing shows whether the code has changed
    ):
        friendly.observer.note("Going on from the games that this search has already played.")
    elif not scratch:  # where the games of older code are only never looked up
        raise InputError(
            f"{options.out} holds a search with other code or settings, or in one process. "
            "Give a new --out, or delete that file."
        )
    return int(store.meta("width", _LEAST_WIDTH))


@dataclass
class _Tuner:
    friendly: Friendly
    bot: NamedBot
    own: str
    """The team that plays the defaults."""
    company: Sequence[str]
    sizes: Sequence[Mapping[str, Any]]
    writes: bool

    def __post_init__(self) -> None:
        snapshot = self.friendly.snapshots.get(self.own)
        manifest = snapshot.manifest if snapshot else manifest_beside(self.bot)
        declared, fixed = manifest.parameters if manifest else (), split_values(self.bot)[1]
        self.parameters: list[Parameter] = [
            each for each in declared if each.is_tunable and each.name not in fixed
        ]
        if not self.parameters and any(each.is_tunable for each in declared):
            raise InputError(f"{self.bot} holds every parameter fixed. Leave some out after the @.")
        if not self.parameters:
            raise InputError(
                f"{self.bot} has nothing to tune. Give its folder, and in its bot.toml write:\n"
                "  [parameters]\n  focus = { default = 0.1, min = 0.0, max = 1.0 }"
            )
        if self.writes:
            played = dict(self.friendly.players[self.own].parameters)
            if moved := [each.name for each in declared if played[each.name] != each.default]:
                raise InputError(
                    f"--write would change the default of {' and '.join(moved)}, which is held and "
                    "so is never tested. Put that value in bot.toml first, or leave out --write."
                )

    def search(self, most: int, seconds: float | None, width: int) -> "Search":
        from hushroom.commands.tune.search import Search

        friendly, began = self.friendly, time.monotonic()
        seed = int.from_bytes(hashlib.sha256(friendly.store.seed.encode()).digest()[:4])
        deals, lower = friendly.settings.options.games, friendly.game.lower_is_better
        search = Search(self.parameters, seed, deals, lower_is_better=lower)
        best = None
        while (tried := len(search.trials)) < most:
            if search.asked > 3 * tried + _REPEATS_ALLOWED:
                friendly.observer.note("The search stops, since it only finds values it has tried.")
                break
            friendly.observer.status(f"trial {tried + 1}" + f" of {most}" * (not seconds))
            search.step(min(width, most - tried), self._play)
            if best is not (best := search.best):
                text = f"{self._team(best.values)} leads, at {number(best.mean)}"
                friendly.observer.note(f"After {counted(len(search.trials), 'trial')} {text}.")
            if seconds is not None and time.monotonic() > began + seconds:
                break
        return search

    def test(self, search: "Search") -> TuneResult:
        """The winner's lead is partly luck, so only deals that had no part in choosing it count."""
        best, friendly, found = search.best, self.friendly, None
        if best is not search.trials[0]:
            pair, deals = [self._team(best.values), self.own], friendly.settings.options.games
            tally = Tally(pair, self.company, self._lineups(pair[0]))
            friendly.observer.status("the winner against the defaults, on fresh deals")
            seated = self._seated([best], tally.lineups)
            [found] = decide(seated, [tally], _TEST_DEALS_PER_TRIAL_DEAL * deals, after=deals)
        friendly.store.note(complete=True)
        defaults = dict(friendly.players[self.own].parameters)
        return TuneResult(friendly.store, str(self.bot), self.parameters, defaults, search, found)

    def _play(self, trials: Sequence["Trial"], deals: range) -> None:
        teams = {self._team(trial.values): trial for trial in trials}
        lineups = [each for team in teams for each in self._lineups(team) if team in each.teams]
        friendly = self._seated(trials, lineups)
        runs = [deals[at : at + _BATCH_SIZE] for at in range(0, len(deals), _BATCH_SIZE)]
        divisions, field = friendly.divisions, friendly.teams
        plans = [plan for run in runs for d in divisions for plan in batches_on(run, d, field)]
        friendly.observer.expect(
            sum(len(p.deals) for p in plans if not friendly.store.games_of(p.key))
        )
        scores: dict[tuple[str, int], list[Any]] = defaultdict(list)
        for batch in friendly.play(plans):
            [team] = teams.keys() & batch.plan.lineup.teams
            for game in batch.games:
                scores[team, game.deal].append(side_scores(batch.plan.lineup, game.scores)[team])
        for (team, deal), of_deal in scores.items():
            if None not in of_deal:  # a room-mate abandoned it
                teams[team].scores[deal] = fmean(of_deal)

    def _team(self, values: Mapping[str, Value]) -> str:
        return self.own + values_after(self.bot, values)

    def _lineups(self, team: str) -> list[Lineup]:
        pair, game = [team, self.own], self.friendly.game
        return [x for size in self.sizes for x in game.compared_lineups(pair, self.company, size)]

    def _seated(self, trials: Sequence["Trial"], lineups: list[Lineup]) -> Friendly:
        """The same program, built once, under a name for each trial."""
        players: dict[str, Any] = dict(self.friendly.players)
        for trial in trials:
            values = dict(players[self.own].parameters) | trial.values
            players[self._team(trial.values)] = replace(
                players[self.own], parameters=tuple(values.items())
            )
        self.friendly = replace(self.friendly, players=players)
        return self.friendly.with_lineups(lineups)
