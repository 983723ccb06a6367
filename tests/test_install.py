"""The package works away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT

PACKAGES = (
    "protocol/hushroom_protocol",
    "referee/hushroom",
    "sdk/hushroom_sdk",
    "bots/hushroom_bots",
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    files = {
        str(path.relative_to((ROOT / package).parent))
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and not {"__pycache__", "node_modules", ".DS_Store"} & set(path.parts)
    }
    with zipfile.ZipFile(wheel) as archive:
        assert files - set(archive.namelist()) == set()


@pytest.mark.slow
def test_the_demo_and_a_starter_work_from_an_installed_wheel(wheel, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    python = venv / "bin/python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel]
    subprocess.run(install, check=True, capture_output=True)
    # It borrows our dependencies, but not the .pth file that leads to the checkout.
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert Path(run(python, "-c", "import hushroom; print(hushroom.__file__)")).is_relative_to(venv)
    demo = json.loads(run(venv / "bin/hushroom", "demo", "--games", "1", "--seed", "1", "--json"))
    assert [each["game"] for each in demo["competitions"]] == ["escape", "guess-my-hand"]
    cards = demo["competitions"][1]["standings"]
    assert [row["team"] for row in cards] == ["champion", "example", "random"]
    assert not any(row["faults"] for each in demo["competitions"] for row in each["standings"])
    assert (tmp_path / "hushroom-demo/index.html").exists()
    run(venv / "bin/hushroom", "new", "mine", "--game", "guess-my-hand", "--lang", "python")
    run(venv / "bin/hushroom", "check", "mine", "--game", "guess-my-hand", "--games", "1")
