"""From a results file to a verdict on each team."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from hushroom.commands.audit.evidence import chance_of_luck, gain_in_company, odds
from hushroom.commands.audit.experiment import TIMING_GAIN, Conclusion, Experiment, lenient
from hushroom.commands.audit.rescore import Luck, Mismatch, Rescore
from hushroom.commands.audit.sample import Sample, samples_of, seats_of
from hushroom.commands.progress import Display
from hushroom.errors import InputError
from hushroom.games.chance import commitment
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.record import EXTERNAL, HUMAN, HUMAN_AND_BOT, IN_PROCESS
from hushroom.results.reader import Results, Team
from hushroom.running.pool import LocalPool, in_order
from hushroom.running.rerun import Rerun, RerunGame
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


class Auditor:
    """Call `rescore` before `judge`."""

    def __init__(
        self, path: Path, results: Results, workspace: Workspace, pool: LocalPool, display: Display
    ) -> None:
        self.games_rescored = 0
        self.mismatches: list[Mismatch] = []
        self._path, self._results, self._workspace = path.resolve(), results, workspace
        self._pool, self._display = pool, display
        self._luck: Luck = {}
        self._programs: dict[str, Program | str] = {
            EXTERNAL: "Its seats were launched by hand, so there is no program to replay.",
            IN_PROCESS: "It played in the referee's own process, so its code was not stored.",
            **dict.fromkeys((HUMAN, HUMAN_AND_BOT), "A person played, so there is no program."),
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
            self._display.status(f"rescoring game {start + 1:,} of {len(ids):,}")
            self.mismatches += (each for each in found if isinstance(each, Mismatch))
            for luck in (each for each in found if not isinstance(each, Mismatch)):
                for key, chance in luck.items():
                    self._luck.setdefault(key, chance)  # two games on one deal share its luck
        self.games_rescored = len(ids)

    def judge(self, team: Team, games: int | None) -> Verdict:
        self._display.status(f"replaying {team.team}")
        program, reruns = self._program(team.team, str(team.bot)), []
        if team.bot in self._other_versions:
            program = _OTHER_VERSION
        if isinstance(program, Program):
            damaged = {mismatch.game for mismatch in self.mismatches}
            samples = samples_of(self._results, team.team, games, damaged)
            reruns = [(sample, self._rerun(sample, program)) for sample in samples]
        every_game = [game for _, own in reruns for game in own]
        evidence = [program] if isinstance(program, str) else self._describe(every_game)
        luck = chance_of_luck([p for (name, _), p in self._luck.items() if name == team.team])
        if luck < IMPOSSIBLE_LUCK:
            sentence = f"It knew more than any strategy could from its messages ({odds(luck)})."
            return Verdict(team.team, "suspect", [sentence, *evidence], team.bot)
        if not _differing(every_game) and any(game.moves for game in every_game):
            return Verdict(team.team, "clean", evidence, team.bot)
        for sample, own in reruns:
            if _differing(own) and (conclusion := self._follow_up(sample, own)):
                evidence.append(conclusion.sentence)
                if conclusion.gained:
                    return Verdict(team.team, "suspect", evidence, team.bot)
        return Verdict(team.team, "not-reproducible", evidence, team.bot)

    def _program(self, team: str, bot: str) -> Program | str:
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
        program, values = self._programs[bot], self._results.meta("parameters", {}).get(team)
        if values and isinstance(program, Program):
            return replace(program, parameters=tuple(map(tuple, values)))
        return program

    def _rerun(self, sample: Sample, program: Program) -> list[RerunGame]:
        results, jobs = self._results, []
        conditions, asks = lenient(results.conditions), results.game.private_asks
        stored = {each: results.recording(results.stored_game(each)) for each in sample.game_ids}
        for seat in sample.seats:
            own = {each: game for each, game in stored.items() if game.record.first_ids[seat]}
            jobs.append(Rerun(program, conditions, own, seat, forgiving=True, private_asks=asks))
        return [game for games, _ in in_order(self._pool, jobs) for game in games]

    def _describe(self, reruns: Sequence[RerunGame]) -> list[str]:
        game = self._results.game
        if not (moves := sum(len(each.moves) for each in reruns)):
            return ["It made no move that could be replayed."]
        if not (differing := _differing(reruns)):
            games = counted(len({each.number for each in reruns}), "game")
            return [f"Replayed alone, its seats repeated {counted(moves, 'move')} in {games}."]
        first = min(differing, key=lambda each: (each.number, each.first_difference))
        sentences = [
            f"Replayed alone, it played differently, first as {game.seat_name(first.seat)} "
            f"in game {first.number}, on turn {first.first_difference}."
        ]
        if game.private_asks:
            gain = gain_in_company(reruns, game.lower_is_better)
            if gain.open_mean or gain.shut_mean:
                sentences.append(
                    f"It scored {gain.open_mean:.1f} at the table, and {gain.shut_mean:.1f} with "
                    f"the moves that it made alone ({odds(gain.p_value)})."
                )
        if failure := next(filter(None, (each.new_fault for each in reruns)), None):
            sentences.append(f"Alone, it had a fault that it did not have at the table: {failure}")
        return sentences

    def _follow_up(self, sample: Sample, reruns: Sequence[RerunGame]) -> Conclusion | None:
        """Find out whether moves that could not be repeated brought a gain."""
        game, (team, batch, game_ids, _) = self._results.game, sample
        stored = map(self._results.stored_game, game_ids)
        if all(each.record.outcome in game.failed_outcomes for each in stored):
            return None
        gain = gain_in_company(reruns, game.lower_is_better)
        if game.private_asks and not gain.exceeds(TIMING_GAIN, WORTH_AN_EXPERIMENT):
            return None
        newly_sandboxed = self._sandboxed and batch.isolation != "sandbox"
        if newly_sandboxed and all(each.new_fault for each in reruns):
            return Conclusion(
                False,
                "It played without the sandbox and fails in one, so it may only want a file from "
                "outside its folder. Read its code, or play again with --sandbox required.",
            )
        self._display.status(f"playing {' and '.join(batch.lineup.teams)} again")
        experiment = self._experiment(sample)
        if isinstance(experiment, str):
            return Conclusion(False, f"Its lineup cannot be played again: {experiment}")
        conclusion = experiment.judge(team, newly_sandboxed=newly_sandboxed)
        if conclusion.gained and not game.private_asks and (others := self._accomplices(sample)):
            doubt = f"The gain may be due to {' or '.join(others)}, so no team is blamed."
            return Conclusion(False, f"{conclusion.sentence} {doubt}")
        if not conclusion.gained and not self._sandboxed:
            doubt = "Other channels need a sandbox to test."
            return Conclusion(False, f"{conclusion.sentence} {doubt}")
        return conclusion

    def _experiment(self, sample: Sample) -> Experiment | str:
        batch = sample.batch
        key = batch.division, batch.lineup.teams
        if key not in self._experiments:
            programs = [*map(self._program, batch.lineup.teams, batch.bots)]
            ready = [program for program in programs if isinstance(program, Program)]
            if len(ready) < len(programs):
                return "another team in it cannot be replayed."
            try:
                self._pool.size = workers_that_fit(len(batch.lineup.sides), self._pool.size)
            except InputError as error:
                return str(error)
            self._experiments[key] = Experiment(self._results, sample, ready, self._pool)
        return self._experiments[key]

    def _accomplices(self, sample: Sample) -> list[str]:
        """Other programs in the lineup whose moves cannot be repeated either."""
        batch, others = sample.batch, []
        bots = dict(zip(batch.lineup.teams, batch.bots, strict=True))
        for team, bot in bots.items():
            program = self._program(team, bot)
            if bot != bots[sample.team] and isinstance(program, Program):
                theirs = sample._replace(team=team, seats=seats_of(self._results, batch, team))
                if _differing(self._rerun(theirs, program)):
                    others.append(team)
        return others


def _differing(reruns: Sequence[RerunGame]) -> list[RerunGame]:
    return [game for game in reruns if game.first_difference is not None]
