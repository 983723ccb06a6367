"""A worker process. It holds the bots and their sockets, so that no bot can harm the results."""

import contextlib
import os
import queue
import signal
import sys
import threading
import traceback
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from hushroom.errors import HushroomError
from hushroom.games.mistakes import mistake_behind
from hushroom.isolation.fork_server import ServerLost
from hushroom.isolation.launch import end_all_children
from hushroom.isolation.placement import Placement
from hushroom.running.jobs import Aside, Worker
from hushroom.seats.wired_table import WiredTable
from hushroom.systems import system


def main(runner: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGTERM, _leave)
    system.become_a_parent()
    system.raise_descriptor_limit()
    with contextlib.suppress(OSError):
        # Bots inherit this: if memory runs out, the kernel ends the largest of them.
        Path("/proc/self/oom_score_adj").write_text("1000")

    def send(*message: object) -> None:
        try:
            runner.send(message)
        except OSError:
            _leave()

    orders: queue.SimpleQueue[Any] = queue.SimpleQueue()
    asides: queue.SimpleQueue[Aside] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(runner, orders, asides), daemon=True).start()
    workspace, index, workers = orders.get()
    table = partial(WiredTable, workspace, Placement(index, workers), send)
    worker = Worker(table, send, lambda: asides.get().content)
    while (job := orders.get()) is not None:
        try:
            result = job.run(worker)
            workspace.isolation.clear_up()
            send("done", "", result)
        except ServerLost:
            break  # the pool gives the job to a new worker
        except HushroomError as error:
            send("failed", "", error)
        except OSError as error:
            text = f"The machine refused the referee: {error}. Run `hushroom doctor`."
            send("failed", "", mistake_behind(error) or HushroomError(text))
        except Exception as error:
            text = f"The referee or the game has a bug. Please report it:\n{traceback.format_exc()}"
            send("failed", "", mistake_behind(error) or HushroomError(text))
    _leave()


def _listen(
    runner: "Connection[Any, Any]",
    orders: "queue.SimpleQueue[Any]",
    asides: "queue.SimpleQueue[Any]",
) -> None:
    """The connection closes however the runner ends, `kill -9` included."""
    try:
        with contextlib.suppress(EOFError, OSError):
            while True:
                order = runner.recv()
                (asides if isinstance(order, Aside) else orders).put(order)
    finally:
        system.stop_worker()
        # A signal that comes just as the main thread starts to wait for a job does not wake it.
        orders.put(None)
        asides.put(Aside(None))


def _leave(*_: object) -> None:
    end_all_children()
    os._exit(0)


if __name__ == "__main__":
    main(system.inherited_line(int(sys.argv[1])))
