"""A worker must end when its runner does, or the runner waits for it for ever."""

import signal
import subprocess
import sys
from multiprocessing.connection import Pipe

from hushroom.isolation.workspace import open_workspace


def test_an_idle_worker_ends_even_if_its_signal_fails_to_wake_it():
    ours, theirs = Pipe()
    with open_workspace("off") as workspace, theirs:
        worker = subprocess.Popen(
            [sys.executable, "-m", "hushroom.running.worker", str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM]),
        )
        try:
            ours.send((workspace, 0, 1))
            ours.close()
            assert worker.wait(timeout=60) == 0
        finally:
            worker.kill()
