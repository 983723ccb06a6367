"""The steps of a check: build, launch, play each case, and play some games over again."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from hushroom.commands.check import advice
from hushroom.commands.check.report import CaseResult, Decision, Finding, Report
from hushroom.commands.check.twists import PATIENCE_SECONDS, Reply, Twist, TwistedBatch, TwistedGame
from hushroom.commands.course import COMPETITION_HELP, Course
from hushroom.commands.named_bots import split_values, values_of
from hushroom.commands.progress import Display
from hushroom.commands.settings import Flags, RunOptions, Settings, read_flags
from hushroom.commands.workspace import open_workspace_for
from hushroom.games import Case, Entrant, Game
from hushroom.games.settings import setting
from hushroom.isolation.capacity import workers_that_fit
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.match import Setup
from hushroom.match.replay import NotRepeatable, Recording
from hushroom.match.seat import Failure
from hushroom.running.jobs import Launch
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, run_one
from hushroom.running.rerun import Rerun
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names
from hushroom.submissions.shadows import blame
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.unusable import Unusable
from hushroom.text import sentence

_NEAR_A_LIMIT = 0.5
_TWISTS = (Twist.SUBSTITUTED_MOVE, Twist.UNKNOWN_KEY, Twist.UNKNOWN_TYPE)
_CORRECT_ONLY = "Correct `only`, or remove it."
_MEND = "Mend that first: a competition would exclude this bot."


@dataclass(frozen=True)
class CheckOptions(RunOptions):
    games: int = setting(3, "ordinary games in each case", 1, 1000)
    seed: str | int | None = setting("check", "give another to try other deals")
    competition: str | None = setting(None, COMPETITION_HELP)
    workers: int | None = setting(None, "has no effect: cases are played one at a time", 1)


def check_bot(bot: str, game_name: str | None, flags: Flags) -> Report:
    course = Course(game_name, [bot], flags)
    game, settings = course.game, read_flags(course.limits, CheckOptions)
    source, _ = split_values(bot)
    with (
        Display() as display,
        open_workspace_for(settings.options.sandbox, display) as workspace,
        LocalPool(workspace, 1) as pool,
    ):
        facts = game.name, str(settings.options.seed), workspace.isolation.name
        report = Report(bot, settings.conditions.startup_time, *facts)
        display.status(f"building {bot}")
        try:
            snapshot = snapshot_of(source, game, workspace, alone=True)
            values = values_of(bot, snapshot.manifest)
            program = replace(build(snapshot, workspace), parameters=values)
        except Unusable as problem:
            if source not in bundled_names(game.name) and not (source and Path(source).exists()):
                raise
            finding = Finding("build", problem.reason, _MEND, output=problem.output.rstrip())
            return replace(report, findings=[finding])
        if not (cases := _cases(course, Entrant("bot", snapshot.manifest.only))):
            message = f"The `only` of its bot.toml rules out every case of {game.title}."
            return replace(report, findings=[Finding("build", message, _CORRECT_ONLY)])
        left_behind = _left_behind(source, snapshot, game, workspace)
        _Checker(report, program, game, settings, left_behind, pool, display).check(cases)
        for each in report.findings:
            each.remedy = blame(snapshot, f"{each.message}\n{each.output}") or each.remedy
    remedy = "It is ignored. Correct it, or remove it."
    report.warnings += [Finding("unknown-key", text, remedy) for text in snapshot.manifest.warnings]
    return report


def _cases(course: Course, entrant: Entrant) -> list[Case]:
    """The game's own, and then a whole game at each of the course's tables."""
    cases = course.game.check_cases(entrant)
    for division, lineup in course.lineups(entrant):
        workers_that_fit(len(lineup.sides), 1)
        if not any(lineup.options == case.lineup.options for case in cases):
            cases.append(Case(f"the course's {division.name}", lineup, costly=True))
    return cases


def _left_behind(bot: str, alone: Snapshot, game: Game, workspace: Workspace) -> list[str]:
    """The files that `play` takes along with a lone script, and that `compete` would not get."""
    try:
        together = snapshot_of(bot, game, workspace) if Path(bot).is_file() else alone
    except Unusable:
        return []
    return sorted(together.files().keys() - alone.files().keys()) if together != alone else []


@dataclass
class _Checker:
    report: Report
    program: Program
    game: Game
    settings: Settings[CheckOptions]
    left_behind: Sequence[str]
    pool: LocalPool
    observer: Observer
    _groups: dict[tuple[str, Twist], Finding] = field(default_factory=dict)
    _histories: list[list[Recording]] = field(default_factory=list)
    """Of one process, up to each ordinary game."""

    def check(self, cases: Sequence[Case]) -> None:
        report = self.report
        report.cases = [CaseResult(case.title) for case in cases]
        if not self._starts():
            return
        for case, result in zip(cases, report.cases, strict=True):
            if any(finding.kind == "timeout" for finding in report.findings):
                break  # every further case would wait for the clock again
            if not (case.costly and report.findings):
                self._play(case, result)
        if not report.findings:
            try:
                self._rerun_games()
            except NotRepeatable as error:
                self.observer.note(f"Its games were not played over again. {error}")
            if self.left_behind:
                message = "It names files that lie beside it, though it played without them."
                self._warn("files", message, advice.hand_in_a_folder(self.left_behind))

    def _warn(self, kind: str, text: str, remedy: str, where: str = "", output: str = "") -> None:
        if all(each.kind != kind for each in self.report.warnings):
            self.report.warnings.append(Finding(kind, text, remedy, where, output=output))

    def _add_finding(self, failure: Failure, log: str, where: str) -> Finding:
        output = advice.explaining_output(failure, log)
        remedy = advice.remedy_for(self.game, failure, output, self.left_behind)
        message = sentence(f"It {failure.text}")
        self.report.findings.append(Finding(failure.kind, message, remedy, where, output=output))
        return self.report.findings[-1]

    def _starts(self) -> bool:
        self.observer.status("launching it")
        launched = run_one(self.pool, Launch(self.program, self.settings.conditions))
        if launched.failure:
            self._add_finding(launched.failure, launched.output, "launch")
            return False
        self.report.startup_seconds = launched.seconds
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
        if any(reply.would_fault for played in games for reply in played.replies):
            message = (
                "It left moves to the referee. In a competition of this game, each is a fault."
            )
            self._warn("substitute", message, "Return a move of your own.", case.title)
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
            if finding := self._groups.get(key):
                finding.count += 1
            else:
                log, where = outputs.get(reply.seat, ""), self._where(case, played, reply)
                finding = self._groups[key] = self._add_finding(failure, log, where)
                if twist in advice.TWISTS:
                    finding.remedy = f"{advice.TWISTS[twist]}\n{finding.remedy}"
            finding.cases += [] if case.title in finding.cases else [case.title]

    def _time(self, case: Case, played: TwistedGame) -> None:
        report, failed = self.report, played.failed
        report.decisions += len(played.replies)
        for reply in played.replies:
            seconds, allowed = reply.seconds, reply.allowed_seconds
            where = self._where(case, played, reply)
            if report.slowest_decision is None or seconds > report.slowest_decision.seconds:
                report.slowest_decision = Decision(seconds, allowed, where)
            if _NEAR_A_LIMIT * allowed < seconds < allowed and not failed:
                message = f"A move took {seconds:.2f} s, of the {allowed:g} s allowed."
                self._warn("slow-move", message, advice.SLOW_MOVE, where)

    def _where(self, case: Case, played: TwistedGame, reply: Reply) -> str:
        seat = self.game.seat_name(reply.seat)
        return f"{case.title}, game {played.deal}, {seat}, turn {reply.turn}"

    def _rerun_games(self) -> None:
        """Give a new process the longest first game, and another the longest later game."""
        self.observer.status("playing games over again")
        longest = sorted(self._histories, key=lambda games: -games[-1].record.decisions)
        if not (first := next((games for games in longest if len(games) == 1), None)):
            return
        later = next((games for games in longest if len(games) > 1), None)
        reproducible = self._reruns_alike(first)
        if reproducible and later and not self._reruns_alike(later[-1:]):
            reproducible = self._reruns_alike(later)
            if reproducible:
                self._warn("carried-state", *advice.CARRIED_STATE)
        if not reproducible:
            self._warn("not-reproducible", *advice.NOT_REPRODUCIBLE)
        self.report.reproducible = reproducible

    def _reruns_alike(self, games: Sequence[Recording]) -> bool:
        # Numbered afresh, as they would be for a new process.
        ids = [min(each, 1) for each in games[0].record.first_ids]
        games = [games[0]._replace(record=replace(games[0].record, first_ids=ids)), *games[1:]]
        job = Rerun(self.program, self.settings.conditions, dict(enumerate(games)), ids.index(1))
        return not any(each.differs for game in run_one(self.pool, job) for each in game.answers)
