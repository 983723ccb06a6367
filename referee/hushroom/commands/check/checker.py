"""The steps of a check: build, launch, play each case, and play some games over again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hushroom.commands.check import advice
from hushroom.commands.check.report import CaseResult, Decision, Finding, Report
from hushroom.commands.check.twists import PATIENCE_SECONDS, Reply, Twist, TwistedBatch, TwistedGame
from hushroom.commands.settings import RunOptions, Settings
from hushroom.games import Case, Entrant, Game
from hushroom.games.settings import setting
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.match import Setup
from hushroom.match.replay import Recording
from hushroom.running.jobs import Launch
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, run_one
from hushroom.running.rerun import Rerun
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.unusable import Unusable
from hushroom.text import sentence

_NEAR_A_LIMIT = 0.5
_TWISTS = (Twist.SUBSTITUTED_MOVE, Twist.UNKNOWN_KEY, Twist.UNKNOWN_TYPE)
_UNUSABLE = "Mend that first: a competition would exclude this bot."


@dataclass(frozen=True)
class CheckOptions(RunOptions):
    games: int = setting(3, "ordinary games in each case", 1, 1000)
    seed: str | int | None = setting("check", "give another to try other deals")
    workers: int | None = setting(None, "has no effect: cases are played one at a time", 1)


def check_bot(
    bot: str, game: Game, settings: Settings[CheckOptions], workspace: Workspace, observer: Observer
) -> Report:
    observer.status(f"building {bot}")
    try:
        snapshot = snapshot_of(bot, game, workspace, alone=True)
        program = build(snapshot, workspace)
    except Unusable as problem:
        if bot not in bundled_names(game.name) and not (bot and Path(bot).exists()):
            raise
        return Report([Finding("build", problem.reason, _UNUSABLE, output=problem.output.rstrip())])
    cases = game.check_cases(Entrant("bot", snapshot.manifest.only))
    if not cases:
        message = f"The `only` of its bot.toml rules out every case of {game.title}."
        return Report([Finding("build", message, "Correct `only`, or remove it.")])
    left_behind = _left_behind(bot, snapshot, game, workspace)
    with LocalPool(workspace, 1) as pool:
        report = _Checker(program, game, settings, left_behind, pool, observer).check(cases)
    return advice.in_view_of_its_files(report, snapshot)


def _left_behind(bot: str, alone: Snapshot, game: Game, workspace: Workspace) -> list[str]:
    """The files that `play` takes along with a lone script, and that `compete` would not get."""
    try:
        together = snapshot_of(bot, game, workspace) if Path(bot).is_file() else alone
    except Unusable:
        return []
    return sorted(together.files().keys() - alone.files().keys()) if together != alone else []


@dataclass
class _Checker:
    program: Program
    game: Game
    settings: Settings[CheckOptions]
    left_behind: Sequence[str]
    pool: LocalPool
    observer: Observer

    def __post_init__(self) -> None:
        self._report = Report()
        self._groups: dict[tuple[str, Twist], Finding] = {}
        self._warnings: dict[str, Finding] = {}
        self._histories: list[list[Recording]] = []  # of one process, up to each ordinary game

    def check(self, cases: Sequence[Case]) -> Report:
        report = self._report
        report.cases = [CaseResult(case.title) for case in cases]
        if not self._starts():
            return report
        for case, result in zip(cases, report.cases, strict=True):
            if any(finding.kind == "timeout" for finding in report.findings):
                break  # every further case would wait for the clock again
            if not (case.costly and report.findings):
                self._play(case, result)
        if not report.findings:
            self._play_again()
            if self.left_behind:
                message = "It names files that lie beside it, though it played without them."
                self._warn("files", message, advice.hand_in_a_folder(self.left_behind))
        report.warnings = [*self._warnings.values()]
        return report

    def _warn(
        self, kind: str, message: str, remedy: str, where: str = "", output: str = ""
    ) -> None:
        self._warnings.setdefault(kind, Finding(kind, message, remedy, where, output=output))

    def _starts(self) -> bool:
        self.observer.status("launching it")
        launched = run_one(self.pool, Launch(self.program, self.settings.conditions))
        if failure := launched.failure:
            output = advice.explaining_output(failure, launched.output)
            remedy = advice.remedy_for(self.game, failure, output, self.left_behind)
            message = sentence(f"It {failure.text}")
            finding = Finding(failure.kind, message, remedy, "launch", output=output)
            self._report.findings.append(finding)
            return False
        self._report.startup_seconds = launched.seconds
        if launched.seconds > _NEAR_A_LIMIT * (allowed := self.settings.conditions.startup_time):
            message = f"It took {launched.seconds:.1f} s to start, of the {allowed:g} s allowed."
            self._warn("slow-start", message, advice.SLOW_START)
        return True

    def _play(self, case: Case, result: CaseResult) -> None:
        self.observer.status(case.title)
        options, conditions = self.settings.options, self.settings.conditions
        later = [] if case.costly else [*[Twist.LATER_GAME] * (options.games - 1), *_TWISTS]
        setup = Setup(self.game.name, case.lineup, str(options.seed), conditions, case.stand_ins)
        job = TwistedBatch(setup, self.program, [*enumerate([Twist.NONE, *later], start=1)])
        games, outputs = run_one(self.pool, job)
        last = games[-1]
        result.games, result.faults = len(games), len(last.failed)
        for played in games:
            self._time(case, played)
        if last.failed:
            self._add_findings(case, last, outputs, self._twist_to_blame(job, last))
            return
        if not last.record:
            message = f"A game took over {PATIENCE_SECONDS} s, so the rest of it was not checked."
            self._warn("unfinished", message, "Try whole games with `hushroom play`.", case.title)
        for traceback in filter(None, map(advice.first_traceback, outputs.values())):
            message = "It printed a traceback, though that cost it no move."
            self._warn("traceback", message, "Mend the error.", case.title, traceback)
        ordinary = [
            Recording(setup, g.record) for g in games if g.record and g.twist not in _TWISTS
        ]
        self._histories += [ordinary[: count + 1] for count in range(len(ordinary))]

    def _twist_to_blame(self, job: TwistedBatch, failed: TwistedGame) -> Twist:
        """A twist is blamed only if new processes play the same deal well without it."""
        if failed.twist is Twist.NONE:
            return Twist.NONE
        [control], _ = run_one(self.pool, replace(job, deals=[(failed.deal, Twist.NONE)]))
        return Twist.NONE if control.failed else failed.twist

    def _add_findings(
        self, case: Case, played: TwistedGame, outputs: dict[int, str], twist: Twist
    ) -> None:
        for reply, failure in ((each, each.failure) for each in played.replies if each.failure):
            key = advice.likeness(self.game, failure), twist
            if key not in self._groups:
                output = advice.explaining_output(failure, outputs.get(reply.seat, ""))
                remedy = advice.remedy_for(self.game, failure, output, self.left_behind)
                remedy = f"{advice.TWISTS[twist]}\n{remedy}" if twist in advice.TWISTS else remedy
                message, where = sentence(f"It {failure.text}"), self._where(case, played, reply)
                self._groups[key] = Finding(failure.kind, message, remedy, where, 0, [], output)
                self._report.findings.append(self._groups[key])
            finding = self._groups[key]
            finding.count += 1
            finding.cases += [] if case.title in finding.cases else [case.title]

    def _time(self, case: Case, played: TwistedGame) -> None:
        report, failed = self._report, played.failed
        report.decisions += len(played.replies)
        for reply in played.replies:
            seconds, allowed = reply.seconds, reply.allowed_seconds
            if report.slowest_decision is None or seconds > report.slowest_decision.seconds:
                report.slowest_decision = Decision(
                    seconds, allowed, self._where(case, played, reply)
                )
            if _NEAR_A_LIMIT * allowed < seconds < allowed and not failed:
                message = f"A move took {seconds:.2f} s, of the {allowed:g} s allowed."
                self._warn("slow-move", message, advice.SLOW_MOVE, self._where(case, played, reply))

    def _where(self, case: Case, played: TwistedGame, reply: Reply) -> str:
        seat = self.game.seat_name(reply.seat)
        return f"{case.title}, game {played.deal}, {seat}, turn {reply.turn}"

    def _play_again(self) -> None:
        """Give a new process the longest first game, and another the longest later game."""
        self.observer.status("playing games over again")
        longest = sorted(self._histories, key=lambda games: -games[-1].record.decisions)
        if not (first := next((games for games in longest if len(games) == 1), None)):
            return
        later = next((games for games in longest if len(games) > 1), None)
        reproducible = self._repeats(first)
        if reproducible and later and not self._repeats(later[-1:]):
            reproducible = self._repeats(later)
            if reproducible:
                self._warn("carried-state", *advice.CARRIED_STATE)
        if not reproducible:
            self._warn("not-reproducible", *advice.NOT_REPRODUCIBLE)
        self._report.reproducible = reproducible

    def _repeats(self, games: Sequence[Recording]) -> bool:
        # Numbered afresh, as they would be for a new process.
        ids = [min(each, 1) for each in games[0].record.first_ids]
        games = [games[0]._replace(record=replace(games[0].record, first_ids=ids)), *games[1:]]
        job = Rerun(self.program, self.settings.conditions, games, ids.index(1))
        return not any(each.differs for game in run_one(self.pool, job) for each in game.answers)
