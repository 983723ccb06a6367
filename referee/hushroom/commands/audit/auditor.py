"""From a results file to a verdict on each team."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from hushroom.commands.audit.alone import Alone, play_alone
from hushroom.commands.audit.evidence import chance_of_luck, gain_in_company, odds
from hushroom.commands.audit.experiment import TIMING_GAIN, Conclusion, Experiment
from hushroom.commands.audit.rescore import Mismatch, Rescore
from hushroom.commands.audit.sample import Sample, samples_of, seats_of
from hushroom.errors import InputError
from hushroom.games.chance import commitment
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import EXTERNAL, IN_PROCESS
from hushroom.results.reader import Results, Team
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, in_order
from hushroom.submissions.build import build
from hushroom.submissions.bundled import is_another_version
from hushroom.submissions.snapshot import thaw
from hushroom.submissions.unusable import Unusable
from hushroom.text import counted

IMPOSSIBLE_LUCK = 1e-9
WORTH_AN_EXPERIMENT = 0.1
_RESCORED_AT_ONCE = 500
_OTHER_VERSION = (
    "It is a bundled bot, and this version of Hushroom has other code for it. To replay it, "
    "audit with the version that played."
)


class Verdict(NamedTuple):
    team: str
    verdict: Literal["clean", "suspect", "not-reproducible"]
    evidence: list[str]
    bot: str | None


class Replayed(NamedTuple):
    sample: Sample
    games_alone: list[Alone]

    @property
    def differing(self) -> list[Alone]:
        return [alone for alone in self.games_alone if alone.first_difference]


class Auditor:
    """Call `rescore` before `judge`."""

    def __init__(
        self,
        path: Path,
        results: Results,
        workspace: Workspace,
        pool: LocalPool,
        observer: Observer,
    ) -> None:
        self.games_rescored = 0
        self.mismatches: list[Mismatch] = []
        self._path, self._results, self._workspace = path.resolve(), results, workspace
        self._pool, self._observer = pool, observer
        self._luck: dict[str, dict[int, float]] = defaultdict(dict)
        self._programs: dict[str, Program | str] = {
            EXTERNAL: "Its seats were launched by hand, so there is no program to replay.",
            IN_PROCESS: "It played in the referee's own process, so its code was not stored.",
        }
        self._sandboxed = workspace.isolation.name == "sandbox"
        self._other_versions: set[str] = set()
        self._experiments: dict[tuple[str, tuple[str, ...]], Experiment] = {}

    def rescore(self) -> None:
        results = self._results
        if commitment(results.seed) != results.meta("commitment"):
            self.mismatches.append(Mismatch(None, "the seed does not match its commitment"))
        ids = list(results.game_ids(superseded=True))
        starts = range(0, len(ids), _RESCORED_AT_ONCE)
        jobs = (Rescore(self._path, ids[start : start + _RESCORED_AT_ONCE]) for start in starts)
        for start, (found, _) in zip(starts, in_order(self._pool, jobs), strict=True):
            self._observer.status(f"rescoring game {start + 1:,} of {len(ids):,}")
            self.mismatches += found.mismatches
            for team, deal, chance in found.luck:
                self._luck[team].setdefault(deal, chance)  # two games on one deal share its luck
        self.games_rescored = len(ids)

    def judge(self, team: Team, games: int | None) -> Verdict:
        self._observer.status(f"replaying {team.team}")
        damaged = {mismatch.game for mismatch in self.mismatches}
        program = self._program(str(team.bot))
        if team.bot in self._other_versions:
            program = _OTHER_VERSION
        replays = []
        if isinstance(program, Program):
            samples = samples_of(self._results, team.team, games, damaged)
            replays = [self._replay(sample, program) for sample in samples]
        evidence = [program] if isinstance(program, str) else self._describe(replays)
        luck = chance_of_luck(self._luck[team.team].values())
        if luck < IMPOSSIBLE_LUCK:
            sentence = f"It knew more than any strategy could from its messages ({odds(luck)})."
            return Verdict(team.team, "suspect", [sentence, *evidence], team.bot)
        differing = [replay for replay in replays if replay.differing]
        if not differing and any(alone.moves for replay in replays for alone in replay.games_alone):
            return Verdict(team.team, "clean", evidence, team.bot)
        for conclusion in filter(None, map(self._follow_up, differing)):
            evidence.append(conclusion.sentence)
            if conclusion.gained:
                return Verdict(team.team, "suspect", evidence, team.bot)
        return Verdict(team.team, "not-reproducible", evidence, team.bot)

    def _program(self, bot: str) -> Program | str:
        """The bot as it played, or why it cannot be replayed."""
        if bot not in self._programs:
            try:
                snapshot = thaw(self._results.archive(bot), self._results.game, self._workspace)
                if snapshot.hash != bot:
                    self.mismatches.append(Mismatch(None, f"the code of bot {bot} was changed"))
                    raise Unusable("The stored code is not the code that played.")
                if is_another_version(self._results.game.name, snapshot.files()):
                    self._other_versions.add(bot)  # still good enough as somebody's opponent
                self._programs[bot] = build(snapshot, self._workspace)
            except Unusable as problem:
                self._programs[bot] = f"It cannot be replayed here. {problem.reason}"
        return self._programs[bot]

    def _replay(self, sample: Sample, program: Program) -> Replayed:
        return Replayed(sample, [*play_alone(self._results, sample, program, self._pool)])

    def _describe(self, replays: Sequence[Replayed]) -> list[str]:
        game = self._results.game
        games_alone = [alone for replay in replays for alone in replay.games_alone]
        differing = [alone for replay in replays for alone in replay.differing]
        moves = sum(alone.moves for alone in games_alone)
        if not moves:
            return ["It made no move that could be replayed."]
        if not differing:
            games = counted(len({alone.game for alone in games_alone}), "game")
            return [f"Replayed alone, its seats repeated {counted(moves, 'move')} in {games}."]
        first = min(differing, key=lambda alone: (alone.game, alone.first_difference))
        sentences = [
            f"Replayed alone, it played differently, first as {game.seat_name(first.seat)} "
            f"in game {first.game}, on turn {first.first_difference}."
        ]
        if game.private_asks:
            gain = gain_in_company(games_alone, game.lower_is_better)
            if gain.open_mean or gain.shut_mean:
                sentences.append(
                    f"It scored {gain.open_mean:.1f} at the table, and {gain.shut_mean:.1f} with "
                    f"the moves that it made alone ({odds(gain.p_value)})."
                )
        if failure := next((alone.failure for alone in games_alone if alone.failure), None):
            sentences.append(f"Alone, it had a fault that it did not have at the table: {failure}")
        return sentences

    def _follow_up(self, replay: Replayed) -> Conclusion | None:
        """Find out whether moves that could not be repeated brought a gain."""
        game, (team, batch, game_ids, _) = self._results.game, replay.sample
        stored = map(self._results.stored_game, game_ids)
        if all(each.record.outcome in game.failed_outcomes for each in stored):
            return None
        gain = gain_in_company(replay.games_alone, game.lower_is_better)
        if game.private_asks and not gain.exceeds(TIMING_GAIN, WORTH_AN_EXPERIMENT):
            return None
        newly_sandboxed = self._sandboxed and batch.isolation != "sandbox"
        if newly_sandboxed and all(alone.failure for alone in replay.games_alone):
            return Conclusion(
                False,
                "It played without the sandbox and fails in one, so it may only want a file from "
                "outside its folder. Read its code, or play again with --sandbox required.",
            )
        self._observer.status(f"playing {' and '.join(batch.lineup.teams)} again")
        experiment = self._experiment(replay.sample)
        if isinstance(experiment, str):
            return Conclusion(False, f"Its lineup cannot be played again: {experiment}")
        conclusion = experiment.judge(team, newly_sandboxed=newly_sandboxed)
        if conclusion.gained and not game.private_asks and (others := self._accomplices(replay)):
            doubt = f"The gain may be due to {' or '.join(others)}, so no team is blamed."
            return Conclusion(False, f"{conclusion.sentence} {doubt}")
        if not conclusion.gained and not self._sandboxed:
            return Conclusion(
                False, f"{conclusion.sentence} Other channels need a sandbox to test."
            )
        return conclusion

    def _experiment(self, sample: Sample) -> Experiment | str:
        batch = sample.batch
        key = batch.division, batch.lineup.teams
        if key not in self._experiments:
            programs = [self._program(bot) for bot in batch.bots]
            ready = [program for program in programs if isinstance(program, Program)]
            if len(ready) < len(programs):
                return "another team in it cannot be replayed."
            try:
                self._pool.size = workers_that_fit(len(batch.lineup.sides), self._pool.size)
            except InputError as error:
                return str(error)
            self._experiments[key] = Experiment(self._results, sample, ready, self._pool)
        return self._experiments[key]

    def _accomplices(self, replay: Replayed) -> list[str]:
        """Other programs in the lineup whose moves cannot be repeated either."""
        sample, batch = replay.sample, replay.sample.batch
        bots = dict(zip(batch.lineup.teams, batch.bots, strict=True))
        others = []
        for team, bot in bots.items():
            program = self._program(bot)
            if bot != bots[sample.team] and isinstance(program, Program):
                theirs = sample._replace(team=team, seats=seats_of(self._results, batch, team))
                if self._replay(theirs, program).differing:
                    others.append(team)
        return others
