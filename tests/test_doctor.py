import resource
import subprocess
from itertools import pairwise

from tests.support import HUSHROOM, hushroom_json, require, require_sandbox, write


def test_a_machine_with_everything_lacks_nothing():
    require("javac", "node", "npm", "cc", "pkg-config", "jq")
    require_sandbox()
    report = hushroom_json("doctor")
    assert report["isolation"] == "sandbox" and report["seats"] > 10
    passed = {check["name"] for check in report["checks"] if check["ok"]}
    assert passed >= {"start", "java", "javascript", "c", "shell", "remote seats"}


def test_each_lack_comes_with_its_remedy(tmp_path):
    for tool, script in [
        ("bwrap", "echo No permissions to create new namespace. Sorry >&2; exit 1"),
        ("node", "echo v12.1"),
    ]:
        write(tmp_path / tool, f"#!/bin/sh\n{script}\n").chmod(0o755)
    printed = subprocess.run(
        [*HUSHROOM, "doctor"],
        env={"PATH": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    lacks = {
        line.split()[1]: (line, remedy)
        for line, remedy in pairwise(printed.splitlines())
        if line.startswith("LACK")
    }
    for name, cause, remedy in [
        ("sandbox", "how a container refuses", "--security-opt seccomp=unconfined"),
        ("seats", "48 light Python bots", "ulimit -Hn"),
        ("java", "javac is not installed", "default-jdk-headless"),
        ("javascript", "node 12.1 is too old", "18 or later"),
    ]:
        assert cause in lacks[name][0] and remedy in lacks[name][1]
