"""Linux hosts that refuse the sandbox, and macOS, each imitated."""

import pytest

from hushroom.isolation.refusals import explain
from hushroom.submissions.toolchains import install_hint, missing_tool_in
from tests.competition.classes import make_class
from tests.support import hushroom, hushroom_json, write

RESTRICTED = {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1"}
DOCKER = {".dockerenv": ""}
NO_NAMESPACE = "bwrap: No permissions to create new namespace"

# Our own code loses what macOS lacks. Libraries that were built for Linux keep it.
MACOS = """
    import ctypes, multiprocessing.connection, os, select, selectors, subprocess, sys, sysconfig
    import psutil, zmq

    sysconfig.get_config_vars()
    sys.platform = "darwin"
    del select.epoll
    lacking = "sched_getaffinity sched_setaffinity O_PATH O_TMPFILE pidfd_open memfd_create pipe2"
    for name in lacking.split():
        delattr(os, name)

    def no_proc(event, arguments):
        if event in ("open", "os.listdir", "os.scandir"):
            path, frame = str(arguments[0]), sys._getframe(1)
            while frame and "psutil" not in frame.f_code.co_filename:
                frame = frame.f_back
            if path.startswith(("/proc", "/sys")) and not frame:
                raise FileNotFoundError(2, "No such file or directory", path)

    sys.addaudithook(no_proc)
"""


@pytest.mark.parametrize(
    ("error", "files", "remedy", "not_needed"),
    [
        ("loopback: Failed RTM_NEWADDR", RESTRICTED, "bwrap-userns-restrict", "sysctl"),
        ("setting up uid map: Permission denied", {}, "bwrap-userns-restrict", "--security-opt"),
        (NO_NAMESPACE, RESTRICTED | DOCKER, "seccomp=unconfined", "bwrap-userns-restrict"),
        ("Failed to make / slave", DOCKER, "apparmor=unconfined", "seccomp"),
        ("Can't mount proc on /newroot/proc", DOCKER, "systempaths=unconfined", "apparmor"),
        (NO_NAMESPACE, {"proc/sys/user/max_user_namespaces": "0"}, "sysctl user.max", "Docker"),
    ],
)
def test_each_refusal_gets_its_narrowest_remedy(tmp_path, error, files, remedy, not_needed):
    for name, text in files.items():
        write(tmp_path / name, text)
    assert remedy in explain(error, tmp_path) and not_needed not in explain(error, tmp_path)


def test_the_stub_that_macos_has_for_java_leads_to_a_jdk_that_it_finds():
    printed = "The operation couldn't be completed. Unable to locate a Java Runtime."
    assert "brew install --cask temurin" in install_hint(missing_tool_in(printed))


@pytest.mark.slow
def test_a_competition_runs_without_what_macos_lacks(tmp_path):
    mac = {"PYTHONPATH": str(write(tmp_path / "mac/sitecustomize.py", MACOS).parent)}
    folder = make_class(tmp_path / "in", a="open('log', 'w')", b="pass", hangs="while True: pass")
    command = (
        "compete",
        folder,
        "--game",
        "escape",
        "--rooms",
        3,
        "--pair-seats",
        "",
        "--games",
        1,
    )
    command += ("--seed", 1, "--move-time", 0.5, "--setup-time", 1, "--max-timeouts", 1)
    there = hushroom_json(*command, "--out", tmp_path / "r", env=mac)
    assert (there["isolation"], there["clock"]) == ("process", "wall")
    here = hushroom_json("play", "escape", folder / "b.py", "--players", 3, "--seed", 1)
    [score] = set(here["games"][0]["scores"])
    means = {row["team"]: row["mean"] for row in there["standings"]}
    assert means == {"a": score, "b": score, "hangs": 10_000}
    assert "the sandbox needs Linux" in hushroom("doctor", env=mac).stdout
