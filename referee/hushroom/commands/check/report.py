"""What `check` found. Its fields are the keys of `check --json`."""

from dataclasses import dataclass, field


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
class Report:
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    cases: list[CaseResult] = field(default_factory=list)
    decisions: int = 0
    startup_seconds: float | None = None
    slowest_decision: Decision | None = None
    reproducible: bool | None = None
    """None if that was not tried."""
