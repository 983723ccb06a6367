"""A check's report for GitHub Actions: annotations on the files, and the job's summary."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path, PurePosixPath

from hushroom.commands.check.report import Finding, Report
from hushroom.errors import HushroomError
from hushroom.text import printable

# As Python's tracebacks, our SDKs and compilers name a place. The last is the innermost.
_PLACE = re.compile(r'File "([^"\n]+)", line (\d+)|([\w./-]{1,200}\.\w+)(?:, line |:)(\d+)')
_MOST_SUMMARY_CHARACTERS = 100_000  # GitHub drops a summary of over 1 MB


@contextmanager
def plain_log() -> Iterator[None]:
    """The runner obeys commands in what is printed, and some of that is a bot's own text."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)


def publish(report: Report, bot: Path) -> None:
    for level, findings in (("error", report.findings), ("warning", report.warnings)):
        for finding in findings:
            print(_annotation(level, finding, bot))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        verdict = "failed" if report.findings else "passed"
        text = escape(repr(report)[:_MOST_SUMMARY_CHARACTERS])
        name = escape(" ".join(printable(str(bot)).split()))
        try:
            with open(summary, "a", encoding="utf-8") as file:
                file.write(f"<h3><code>{name}</code> {verdict}</h3>\n\n<pre>\n{text}\n</pre>\n\n")
        except OSError as error:
            raise HushroomError(
                f"Cannot write the summary to {summary}: {error.strerror}. "
                "Correct GITHUB_STEP_SUMMARY, or unset it."
            ) from None


def _annotation(level: str, finding: Finding, bot: Path) -> str:
    file, line = _place(finding, bot)
    root = os.environ.get("GITHUB_WORKSPACE", ".")
    keys = {
        "file": Path(os.path.relpath(file, root)).as_posix(),
        "line": line,
        "title": f"{bot.name}: {finding.kind}",
    }
    listed = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in keys.items() if value)
    where = finding.where and f"Where: {finding.where}"
    parts = finding.message, where, finding.output, f"Fix: {finding.remedy}"
    text = "\n".join(filter(None, parts))
    return f"::{level} {listed}::{_escaped(text)}"


def _place(finding: Finding, bot: Path) -> tuple[Path, str]:
    """A seat's paths are not the repository's, so each is tried by its ever shorter ends."""
    folder = bot if bot.is_dir() else bot.parent
    for found in reversed([*_PLACE.finditer(f"{finding.output}\n{finding.message}")]):
        parts = [part for part in PurePosixPath(found[1] or found[3]).parts if part not in "/.."]
        for start in range(len(parts)):
            if os.path.isfile(file := folder.joinpath(*parts[start:])):
                return file, found[2] or found[4]
    manifest = bot / "bot.toml"
    return manifest if manifest.is_file() else bot, ""


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", printable(text))
