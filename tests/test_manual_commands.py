"""The scripts that the manual names say how to use them, and don't run on a mistyped argument."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT

NAMED = sorted(
    {
        name
        for page in (ROOT / "docs").glob("*.md")
        for name in re.findall(r"python -m ((?:scripts|tests)(?:\.[a-z_]+)+)", page.read_text())
    }
)


def run(script, *arguments):
    command = [sys.executable, "-m", script, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("script", NAMED)
@pytest.mark.slow
def test_an_unknown_flag_gets_the_usage(script):
    done = run(script, "--no-such-flag")
    assert (done.returncode, done.stderr[:6]) == (2, "usage:")


def test_the_audits_trial_does_not_pass_by_trying_no_bot():
    done = run("tests.fairness.audit_trial", "cards.Nobody")
    assert done.returncode == 2
    assert "there is no bot cards.Nobody" in done.stderr
