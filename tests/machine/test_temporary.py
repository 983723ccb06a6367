"""A temporary folder that will not do is the machine's fault, and never a team's."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from hushroom.commands import doctor
from hushroom.errors import HushroomError
from hushroom.isolation import temporary
from tests.support import HUSHROOM, hushroom_json, require_sandbox, write

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def short():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder).resolve()


@pytest.mark.parametrize("name", ["caf\u00e9", "a b", "a:b", "\udcff", "$a", "x" * 60], ids=ascii)
def test_an_awkward_name_is_passed_over_even_behind_a_link(short, monkeypatch, name):
    (short / name).mkdir()
    (short / "link").symlink_to(name)
    monkeypatch.setenv("TMPDIR", str(short / "link"))
    monkeypatch.setenv("TEMP", str(short))
    folder, (reason,) = temporary.choose_temporary()
    assert folder == short and reason.startswith(f"{short / name} has ")
    assert len([*short.iterdir()]) == 2


def test_with_no_usable_folder_the_machine_is_blamed(short, monkeypatch):
    monkeypatch.setattr(temporary, "_candidates", lambda: [short / "gone"])
    with pytest.raises(HushroomError, match=r"This machine .*gone cannot be written.*Set TMPDIR"):
        temporary.choose_temporary()
    assert doctor._temporary_folder().remedy == temporary.REMEDY


@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, ASCII_LOCALE])
def test_a_game_plays_whatever_tmpdir_is_called(short, locale):
    (folder := short / "caf\u00e9 \udcff:").mkdir()
    environment = locale | {"TMPDIR": str(folder)}
    played = hushroom_json("play", "escape", "random", "--players", 1, env=environment)
    assert played["games"][0]["faults"] == []


def test_mounts_that_are_noexec_read_only_or_full_are_passed_over(short, tmp_path):
    require_sandbox()  # and so user namespaces, in which anybody may mount
    options = {"TMPDIR": "noexec", "TEMP": "ro", "TMP": "size=64k"}
    mounts = "".join(
        f'mkdir "${name}" && mount -t tmpfs -o {option} none "${name}" && '
        for name, option in options.items()
    )

    def run(*arguments):
        command = ["unshare", "-rm", "sh", "-c", f'{mounts} exec "$@"', "sh", *HUSHROOM, *arguments]
        folders = {name: f"{short}/{arguments[0]}-{name}" for name in options}
        return json.loads(subprocess.check_output([*command, "--json"], env=os.environ | folders))

    write(tmp_path / "bot.toml", 'run = "./start"')
    write(tmp_path / "start", "#!/bin/sh\nexec python -m hushroom_bots.escape.random").chmod(0o755)
    assert run("play", "escape", tmp_path, "--players", "1")["games"][0]["faults"] == []
    (check,) = (each for each in run("doctor")["checks"] if each["name"] == "temporary folder")
    for words in ("TMPDIR does not let programs run", "Read-only", "TMP has less than 64 MB"):
        assert words in check["found"]
