"""A seat feels like a student's own machine, and shares none of it."""

import json
import resource
import subprocess

import pytest

from hushroom.results.reader import open_results
from tests.support import HUSHROOM, STARTS, hushroom_json, require_sandbox, write

HOUSEKEEPER = """
    import getpass, grp, json, os, pwd, resource, time
    from pathlib import Path
    from hushroom_bots.escape.random import RandomPlayer

    found = sorted(os.listdir("."))
    with open(Path(__file__).with_name("data.txt"), "a") as data:
        data.write("more")
    Path("cache/deep").mkdir(parents=True)
    Path("cache/deep", os.environ["HUSHROOM_TOKEN"]).touch()
    os.remove("spare.txt")
    time.sleep(0.3)
    print(json.dumps({
        "found": found,
        "data": Path("data.txt").read_text(),
        "notes": len(os.listdir("cache/deep")),
        "names": [getpass.getuser(), pwd.getpwuid(os.getuid())[0], grp.getgrgid(os.getgid())[0]],
        "stack": resource.getrlimit(resource.RLIMIT_STACK)[0],
    }))
    RandomPlayer.run()
"""


@pytest.fixture(params=[*STARTS, "off"])
def sandbox(request, monkeypatch):
    if request.param == "off":
        return "off"
    require_sandbox()
    for name, value in STARTS[request.param].items():
        monkeypatch.setenv(name, value)
    return "required"


@pytest.mark.slow
def test_what_a_bot_writes_is_its_own_and_is_gone_with_its_process(tmp_path, sandbox):
    folder = write(tmp_path / "in/team/bot.py", HOUSEKEEPER).parent
    write(folder / "data.txt", "first ")
    write(folder / "spare.txt", "")
    flags = ["--rooms", "3", "--games", "2", "--sandbox", sandbox, "--out", tmp_path / "r"]
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    subprocess.run(
        [*HUSHROOM, "compete", tmp_path / "in", "--game", "escape", *flags],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (3 * 2**20, hard)),
        check=True,
    )
    with open_results(tmp_path / "r") as results:
        reports = [json.loads(log.text) for log in results.logs("team")]
    assert len(reports) == 6
    for report in reports:
        assert set(report["found"]) - {"__pycache__"} == {
            "bot.py",
            "bot.toml",
            "data.txt",
            "spare.txt",
        }
        assert (report["data"], report["notes"], report["stack"]) == ("first more", 1, 8 * 2**20)
        assert sandbox == "off" or report["names"] == ["bot"] * 3
    assert sorted(path.name for path in folder.iterdir()) == ["bot.py", "data.txt", "spare.txt"]
    assert (folder / "data.txt").read_text() == "first "


@pytest.mark.parametrize(("megabytes", "faults"), [(1, []), (3, ["limit"])])
def test_its_folder_and_its_temporary_files_share_one_limit(tmp_path, sandbox, megabytes, faults):
    bot = f"""
        import os, time
        from hushroom_sdk import EscapeBot

        class Writer(EscapeBot):
            def grab(self, turn):
                for path in ("log", os.environ["TMPDIR"] + "/log"):
                    with open(path, "wb") as file:
                        file.write(os.urandom({megabytes} * 2**20))
                time.sleep(0.3)
                return 1

        Writer.run()
    """
    folder = write(tmp_path / "team/bot.py", bot).parent
    (folder / "table.bin").write_bytes(bytes(9 * 2**20))  # what it came with does not count
    flags = ("--players", 1, "--scratch-mb", 4, "--sandbox", sandbox)
    [game] = hushroom_json("play", "escape", folder, *flags)["games"]
    assert [fault["kind"] for fault in game["faults"]] == faults
