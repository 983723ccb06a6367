"""`check --format github`, through the manual's own workflow."""

import os
import re
import subprocess
import sys

import yaml

from tests.student.bots import card_bot
from tests.support import ROOT, require, require_sandbox, write

WORKFLOW = yaml.safe_load((ROOT / "docs/check-bots.yml").read_text())
INSTALL, CHECK = (step["run"] for step in WORKFLOW["jobs"]["check"]["steps"] if "run" in step)


def run_step(script, folder, programs):
    """As a runner does. `programs` stand first on the PATH."""
    for name, line in programs.items():
        write(folder.parent / "bin" / name, f"#!/bin/sh\n{line}\n").chmod(0o755)
    variables = os.environ | WORKFLOW["env"] | {"RUNNER_TEMP": str(folder.parent)}
    variables["PATH"] = f"{folder.parent / 'bin'}:{variables['PATH']}"
    variables["GITHUB_STEP_SUMMARY"] = str(folder.parent / "summary")
    variables["GITHUB_WORKSPACE"] = str(folder)
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def commit(folder):
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "-A"], [*settings, "commit", "-qm", "Hand in"]):
        subprocess.run(["git", *words], cwd=folder, check=True)


def test_the_first_step_installs_the_sandbox_and_hushroom(tmp_path):
    (folder := tmp_path / "course").mkdir()
    printed = run_step(INSTALL, folder, dict.fromkeys(["sudo", "python"], 'echo "$@"')).stdout
    assert "bubblewrap" in printed and printed.endswith(f"{WORKFLOW['env']['HUSHROOM']}\n")


def test_only_changed_teams_are_checked_under_the_courses_own_limits(tmp_path):
    require("git", "bash")
    require_sandbox()
    folder = tmp_path / "course"
    write(folder / "competition.toml", 'game = "guess-my-hand"\nmove_time = 5')
    card_bot(folder / "teams/untouched", top="def")
    card_bot(folder / "teams/gone")
    commit(folder)
    (folder / "teams/gone/bot.py").unlink()
    (folder / "teams/gone").rmdir()
    write(folder / "competition.toml", 'game = "guess-my-hand"\nmove_time = 500')
    card_bot(folder / "teams/sound", expose="turn.hand[13 * (turn.time_ms > 7000)]")
    top = "def fail(): raise ValueError('100%\\n::error::forged </pre>')"
    bot = card_bot(folder / "teams/a, b", top=top, expose="fail()")
    commit(folder)

    done = run_step(CHECK, folder, {"hushroom": f'exec "{sys.executable}" -m hushroom "$@"'})
    assert done.returncode == 1, done.stderr
    heard = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", done.stdout).split("\n")
    [annotation] = filter(None, heard)
    line = bot.read_text().splitlines().index(top) + 1
    assert annotation.startswith(f"::error file=teams/a%2C b/bot.py,line={line},title=a%2C b%3A ")
    assert "100%25" in annotation and "%0AFix: " in annotation
    summary = (tmp_path / "summary").read_text()
    verdicts = re.findall("<code>(.*)</code> (\\w+)", summary)
    assert verdicts == [("teams/a, b", "failed"), ("teams/sound", "passed")]
    assert summary.count("</pre>") == 2
