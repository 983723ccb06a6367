"""The steps of a check: build, launch, play each case, and play some games over again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from hushroom.commands.check import advice
from hushroom.commands.check.rehearsal import (
    PATIENCE_SECONDS,
    Rehearsal,
    Rehearsed,
    Round,
    Script,
    Twist,
)
from hushroom.commands.check.report import CaseResult, Decision, Finding, Report
from hushroom.games import Case, Entrant, Game
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.match.conditions import Conditions
from hushroom.running.jobs import Job, TrialLaunch
from hushroom.running.observer import Observer
from hushroom.running.pool import LocalPool, in_order
from hushroom.running.solo import Solo
from hushroom.submissions.build import build
from hushroom.submissions.bundled import bundled_names
from hushroom.submissions.snapshot import Snapshot, snapshot_of
from hushroom.submissions.unusable import Unusable

Result = TypeVar("Result")
_NEAR_A_LIMIT = 0.5
_TWISTS = (Twist.SUBSTITUTED_MOVE, Twist.UNKNOWN_KEY, Twist.UNKNOWN_TYPE)
_UNUSABLE = "Mend that first: a competition would exclude this bot."


@dataclass(frozen=True)
class Terms:
    game: Game
    conditions: Conditions
    seed: str
    games: int
    """Ordinary games in each case."""


def check_bot(bot: str, terms: Terms, workspace: Workspace, observer: Observer) -> Report:
    observer.status(f"building {bot}")
    try:
        snapshot = snapshot_of(bot, terms.game, workspace, alone=True)
        program = build(snapshot, workspace)
    except Unusable as problem:
        if bot not in bundled_names(terms.game.name) and not (bot and Path(bot).exists()):
            raise
        return Report([Finding("build", problem.reason, _UNUSABLE, output=problem.output.rstrip())])
    cases = terms.game.check_cases(Entrant("bot", snapshot.manifest.only))
    if not cases:
        message = f"The `only` of its bot.toml rules out every case of {terms.game.title}."
        return Report([Finding("build", message, "Correct `only`, or remove it.")])
    left_behind = _left_behind(bot, snapshot, terms.game, workspace)
    with LocalPool(workspace, 1) as pool:
        report = _Checker(program, terms, left_behind, pool, observer).check(cases)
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
    terms: Terms
    left_behind: Sequence[str]
    pool: LocalPool
    observer: Observer

    def __post_init__(self) -> None:
        self._report = Report()
        self._groups: dict[tuple[str, Twist], Finding] = {}
        self._warnings: dict[str, Finding] = {}
        self._histories: list[list[Script]] = []  # of one process, up to each ordinary game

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

    def _run(self, job: Job[Result]) -> Result:
        [(result, _)] = in_order(self.pool, [job])
        return result

    def _warn(
        self, kind: str, message: str, remedy: str, where: str = "", output: str = ""
    ) -> None:
        self._warnings.setdefault(kind, Finding(kind, message, remedy, where, output=output))

    def _starts(self) -> bool:
        self.observer.status("launching it")
        tried = self._run(TrialLaunch(self.program, self.terms.conditions))
        if failure := tried.failure:
            output = advice.explaining_output(failure, tried.output)
            remedy = advice.remedy_for(self.terms.game, failure, output, self.left_behind)
            message = advice.as_sentence(failure)
            finding = Finding(failure.kind, message, remedy, "launch", output=output)
            self._report.findings.append(finding)
            return False
        self._report.startup_seconds = tried.seconds
        if tried.seconds > _NEAR_A_LIMIT * (allowed := self.terms.conditions.startup_time):
            message = f"It took {tried.seconds:.1f} s to start, of the {allowed:g} s allowed."
            self._warn("slow-start", message, advice.SLOW_START)
        return True

    def _play(self, case: Case, result: CaseResult) -> None:
        self.observer.status(case.title)
        terms = self.terms
        later = [] if case.costly else [*[Twist.LATER_GAME] * (terms.games - 1), *_TWISTS]
        deals = [*enumerate([Twist.NONE, *later], start=1)]
        job = Rehearsal(terms.game.name, case, self.program, terms.conditions, terms.seed, deals)
        rehearsed = self._run(job)
        last = rehearsed.rounds[-1]
        result.games, result.faults = len(rehearsed.rounds), len(last.slips)
        for played in rehearsed.rounds:
            self._time(case, played)
        if last.slips:
            self._add_findings(case, rehearsed, self._twist_to_blame(job, last))
            return
        if not last.finished:
            message = f"A game took over {PATIENCE_SECONDS} s, so the rest of it was not checked."
            self._warn("unfinished", message, "Try whole games with `hushroom play`.", case.title)
        for traceback in filter(None, map(advice.first_traceback, rehearsed.outputs.values())):
            message = "It printed a traceback, though that cost it no move."
            self._warn("traceback", message, "Mend the error.", case.title, traceback)
        ordinary = [each for each in rehearsed.rounds if each.twist not in _TWISTS]
        scripts = [each.scripts[min(each.scripts)] for each in ordinary]
        self._histories += [scripts[: count + 1] for count in range(len(scripts))]

    def _twist_to_blame(self, job: Rehearsal, failed: Round) -> Twist:
        """A twist is blamed only if new processes play the same deal well without it."""
        if failed.twist is Twist.NONE:
            return Twist.NONE
        [control] = self._run(replace(job, deals=[(failed.deal, Twist.NONE)])).rounds
        return Twist.NONE if control.slips else failed.twist

    def _add_findings(self, case: Case, rehearsed: Rehearsed, twist: Twist) -> None:
        game, last = self.terms.game, rehearsed.rounds[-1]
        for seat, turn, failure in last.slips:
            key = advice.likeness(game, failure), twist
            if key not in self._groups:
                output = advice.explaining_output(failure, rehearsed.outputs.get(seat, ""))
                remedy = advice.remedy_for(game, failure, output, self.left_behind)
                remedy = f"{advice.TWISTS[twist]}\n{remedy}" if twist in advice.TWISTS else remedy
                message, where = advice.as_sentence(failure), self._where(case, last, seat, turn)
                finding = Finding(failure.kind, message, remedy, where, 0, [], output)
                self._groups[key] = finding
                self._report.findings.append(finding)
            finding = self._groups[key]
            finding.count += 1
            finding.cases += [] if case.title in finding.cases else [case.title]

    def _time(self, case: Case, played: Round) -> None:
        report = self._report
        for decision in self._decisions(case, played):
            report.decisions += 1
            seconds, allowed = decision.seconds, decision.allowed_seconds
            slowest = report.slowest_decision
            if slowest is None or seconds > slowest.seconds:
                report.slowest_decision = decision
            if _NEAR_A_LIMIT * allowed < seconds < allowed and not played.slips:
                message = f"A move took {seconds:.2f} s, of the {allowed:g} s allowed."
                self._warn("slow-move", message, advice.SLOW_MOVE, decision.where)

    def _decisions(self, case: Case, played: Round) -> Iterator[Decision]:
        for seat, script in played.scripts.items():
            for request, reply in zip(script.requests, script.replies, strict=True):
                where = self._where(case, played, seat, request["turn"])
                yield Decision(reply.time_us / 1e6, request["time_ms"] / 1e3, where)

    def _where(self, case: Case, played: Round, seat: int, turn: int) -> str:
        return f"{case.title}, game {played.deal}, {self.terms.game.seat_name(seat)}, turn {turn}"

    def _play_again(self) -> None:
        """Give a new process the longest first game, and another the longest later game."""
        self.observer.status("playing games over again")
        longest = sorted(self._histories, key=lambda scripts: -len(scripts[-1].replies))
        first = next((scripts for scripts in longest if len(scripts) == 1), None)
        later = next((scripts for scripts in longest if len(scripts) > 1), None)
        reproducible = first is not None and self._repeats(first)
        if reproducible and later and not self._repeats(later[-1:]):
            reproducible = self._repeats(later)
            if reproducible:
                self._warn("carried-state", *advice.CARRIED_STATE)
        if not reproducible:
            self._warn("not-reproducible", *advice.NOT_REPRODUCIBLE)
        self._report.reproducible = reproducible

    def _repeats(self, scripts: Sequence[Script]) -> bool:
        # Numbered afresh, as they would be for a new process.
        earlier = next((request["id"] - 1 for request in scripts[0].requests), 0)
        messages = [
            message | {"id": message["id"] - earlier} if message["type"] == "act" else message
            for script in scripts
            for message in script.messages
        ]
        again = self._run(Solo(self.program, self.terms.conditions, messages)).replies
        before = [reply for script in scripts for reply in script.replies]
        return [reply.move for reply in again] == [reply.move for reply in before]
