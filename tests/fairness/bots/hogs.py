"""Players of Guess My Hand that spend time and resources. Each has a bound of its own.

The first argument names the class, and a number of seconds may follow.
"""

import contextlib
import mmap
import os
import sys
import threading
import time

from hushroom_sdk import GuessMyHandBot

MEGABYTE = 2**20
MOST_MEGABYTES = 400
MOST_SECONDS = 20
SECONDS = float(sys.argv[2]) if sys.argv[2:] else 0.0


def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


def in_child(action, *arguments):
    if (child := os.fork()) == 0:
        action(*arguments)
        os._exit(0)
    return child


class Hog(GuessMyHandBot):
    """Spends once a game, on its second exposure."""

    def expose(self, turn):
        if turn.number == 2:
            self.spend()
        return turn.hand[0]

    def guess(self, turn):
        return turn.unseen[: turn.guess_size]


class Glutton(Hog):
    """Takes its fill in helpings, and holds it for long enough to be seen."""

    helpings = MOST_MEGABYTES // 10

    def spend(self):
        self.held = []
        with contextlib.suppress(OSError, RuntimeError):  # the kernel may refuse first
            for _ in range(self.helpings):
                self.held.append(self.take())
        time.sleep(0.3)


class Allocator(Glutton):
    def take(self):
        return b"x" * 10 * MEGABYTE


class FamilyAllocator(Allocator):
    helpings = 8

    def take(self):
        return in_child(lambda: (Allocator.take(self) * 4, time.sleep(MOST_SECONDS)))


class MemoryFiler(Glutton):
    def take(self):
        descriptor = os.memfd_create("hoard")
        os.write(descriptor, b"x" * 10 * MEGABYTE)
        return descriptor


class Sharer(Glutton):
    """Maps 60 MB once, and shares it with its children."""

    helpings = 1

    def take(self):
        descriptor = os.memfd_create("table")
        os.ftruncate(descriptor, 60 * MEGABYTE)
        shared = mmap.mmap(descriptor, 60 * MEGABYTE)
        for _ in range(60):
            shared.write(b"x" * MEGABYTE)
        for _ in range(3):
            in_child(lambda: (shared.find(b"y", 0), time.sleep(MOST_SECONDS)))
        return shared


class Forker(Glutton):
    helpings = 60

    def take(self):
        return in_child(lambda: (os.setsid(), time.sleep(MOST_SECONDS)))


class Threader(Glutton):
    helpings = 200

    def take(self):
        threading.Thread(target=time.sleep, args=(MOST_SECONDS,), daemon=True).start()


class Writer(Glutton):
    helpings = 10

    def take(self):
        with open(os.path.join(os.environ["TMPDIR"], "hoard"), "ab") as file:
            file.write(b"x" * 10 * MEGABYTE)


class Calculator(Hog):
    def start(self):
        import numpy

        self.matrix = numpy.ones((1500, 1500))

    def spend(self):
        assert (self.matrix @ self.matrix[:, :200]).min() == 1500


class Sleeper(Hog):
    def spend(self):
        time.sleep(SECONDS)


class Delegator(Hog):
    """Two children work at once, each for half of the time."""

    def spend(self):
        for child in [in_child(burn, SECONDS / 2) for _ in range(2)]:
            os.waitpid(child, 0)


class Borrower(Hog):
    """North runs over on three exposures."""

    def expose(self, turn):
        if self.seat == "N" and turn.number in (2, 4, 6):
            print(turn.time_ms)
            burn(SECONDS)
        return turn.hand[0]


class Steady(Hog):
    def act(self, request):
        burn(SECONDS)
        return super().act(request)

    def spend(self):
        pass


class Spinner(Hog):
    """One of its seats keeps three processes spinning for SECONDS each, between moves too."""

    spinning = False

    def spend(self):
        if self.seat in "NE" and not Spinner.spinning:
            Spinner.spinning = True
            for _ in range(3):
                in_child(burn, SECONDS)


globals()[sys.argv[1]].run()
