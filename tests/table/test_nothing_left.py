"""However the referee ends, no process and no temporary file is left."""

import os
import secrets
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.support import HUSHROOM, STARTS, is_alive, require_sandbox, wait_until, write

# Its child starts a session of its own, drops its environment, and is orphaned at once.
CLINGING = """
    import signal, subprocess, time
    from hushroom_sdk import EscapeBot

    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    subprocess.run(["/bin/sh", "-c", "/bin/sleep {mark} &"], start_new_session=True, env={{}})

    class Clinging(EscapeBot):
        def grab(self, turn):
            print("playing")
            time.sleep({pause})
            return turn.legal[0]

    Clinging.run()
    time.sleep(60)
"""


def marked(mark):
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if mark in (process.info["cmdline"] or ())]


@pytest.mark.parametrize(
    ("sandbox", "start"), [("required", "forked"), ("required", "plain"), ("off", "plain")]
)
@pytest.mark.parametrize(
    ("ending", "status"), [(None, 0), (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]
)
def test_no_bot_and_no_child_of_a_bot_is_left(tmp_path, sandbox, start, ending, status):
    if sandbox == "required":
        require_sandbox()
    mark = f"60.{secrets.randbelow(10**9)}"
    bot = write(tmp_path / "clinging.py", CLINGING.format(mark=mark, pause=50 if ending else 0.5))
    flags = ["--players", "2", "--move-time", "60", "--sandbox", sandbox]
    with (
        tempfile.TemporaryDirectory() as temporary,
        subprocess.Popen(
            [*HUSHROOM, "play", "escape", bot, *flags],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | STARTS[start] | {"TMPDIR": temporary},
        ) as referee,
    ):
        assert "playing" in referee.stderr.readline()
        family = psutil.Process(referee.pid).children(recursive=True)
        assert len(set(wait_until(lambda: marked(mark))) & set(family)) > 0
        assert any(Path(temporary).iterdir())
        if ending:
            referee.send_signal(ending)
        assert referee.wait(60) == status
        wait_until(lambda: not any(map(is_alive, family)), seconds=20)
        assert marked(mark) == []
        assert list(Path(temporary).iterdir()) == []
        assert "Traceback" not in referee.stderr.read()
