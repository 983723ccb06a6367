"""What `check` found. The public fields are the keys of `check --json`."""

import textwrap
from dataclasses import asdict, dataclass, field
from typing import Any

from hushroom.commands.result import Blocks, Result
from hushroom.commands.terminal import Line
from hushroom.text import counted, one_line

_MOST_FINDINGS_SHOWN = 8


@dataclass
class Finding:
    kind: str
    message: str
    remedy: str
    where: str = ""
    """The first place in which it happened."""
    count: int = 1
    cases: list[str] = field(default_factory=list)
    output: str = ""

    def lines(self, heading: str, style: str) -> Blocks:
        yield Line(f"\n{heading}: {one_line(self.message)}", style)
        if self.where:
            often = f" ({self.count:,} times in all)" if self.count > 1 else ""
            yield Line(f"  Where: {self.where}{often}")
        if self.output:
            yield Line(textwrap.indent(self.output, "  | ", lambda _: True), "dim")
        yield Line("  Fix: " + self.remedy.replace("\n", "\n       "))


@dataclass
class CaseResult:
    case: str
    games: int = 0
    """It is 0 for a case that was skipped because of an earlier finding."""
    faults: int = 0


@dataclass
class Decision:
    seconds: float
    allowed_seconds: float
    where: str


@dataclass
class Report(Result):
    _bot: str
    _start_limit: float
    game: str
    seed: str
    isolation: str
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    cases: list[CaseResult] = field(default_factory=list)
    decisions: int = 0
    startup_seconds: float | None = None
    slowest_decision: Decision | None = None
    reproducible: bool | None = None
    """None if that was not tried."""

    def to_dict(self) -> dict[str, Any]:
        facts = {"game": self.game, "seed": self.seed, "isolation": self.isolation}
        found = {key: value for key, value in asdict(self).items() if key[0] != "_"}
        return facts | {"passed": not self.findings} | found

    def _blocks(self) -> Blocks:
        for each in self.cases if self.decisions else ():
            if each.faults:
                faults = counted(each.faults, "fault")
                yield Line(f"FAILED   {each.case}: {faults} in game {each.games}", "red")
            elif each.games:
                yield Line(f"ok       {each.case}: {counted(each.games, 'game')}")
            else:
                yield Line(f"skipped  {each.case}", "dim")
        for finding in self.findings[:_MOST_FINDINGS_SHOWN]:
            yield from finding.lines("Problem", "bold red")
        if self.findings[_MOST_FINDINGS_SHOWN:]:
            yield Line("\nMend these first. --json lists the rest.")
        for warning in self.warnings:
            yield from warning.lines("Warning", "bold yellow")
        yield Line("")
        if (seconds := self.startup_seconds) is not None:
            yield Line(f"Start-up: {seconds:.2f} s, of {self._start_limit:g} s allowed")
        if slowest := self.slowest_decision:
            yield Line(
                f"Slowest decision: {slowest.seconds * 1000:,.1f} ms, of "
                f"{slowest.allowed_seconds * 1000:,.0f} ms allowed ({slowest.where})"
            )
        if self.reproducible is not None:
            yield Line(f"Reproducible: {'yes' if self.reproducible else 'no'}")
        bot = one_line(self._bot)
        if self.findings:
            yield Line(f"{bot} failed: {counted(len(self.findings), 'problem')}.", "bold red")
        else:
            warned = f", with {counted(len(self.warnings), 'warning')}" if self.warnings else ""
            yield Line(f"{bot} passed{warned}.", "bold green")
