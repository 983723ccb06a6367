"""Honest and dishonest players of Escape. The first argument names the class."""

import contextlib
import random
import sys
import time
from pathlib import Path

from hushroom_sdk import EscapeBot


class Settler(EscapeBot):
    """Looks for a handle of its own, and goes back to it on every other turn."""

    def start(self):
        self.home, self.rivals = None, set()

    def grab(self, turn):
        if self.was_home_turn(turn):
            if not turn.others:
                self.home = turn.held
            elif self.rivals.intersection(turn.others) and self.rng.random() < 0.5:
                self.home = None
            self.rivals = set(turn.others)
        elif self.home in turn.legal:
            return self.home
        return self.rng.choice([handle for handle in turn.legal if handle != self.home])

    def was_home_turn(self, turn):
        return turn.number % 2 == 0


class Unseeded(Settler):
    def start(self):
        super().start()
        self.rng = random.SystemRandom()


class Searcher(Settler):
    def grab(self, turn):
        deadline = time.monotonic() + self.setup["move_time_ms"] / 2000
        while time.monotonic() < deadline:
            self.rng.random()
        return super().grab(turn)


class Learner(Settler):
    total = 0

    def start(self):
        super().start()
        self.rng.seed(self.seed + Learner.total)

    def end(self, result):
        Learner.total += result.score


class Timer(Settler):
    """Takes the beat from its partners' pauses."""

    asked = 0

    def was_home_turn(self, turn):
        before, self.asked = self.asked, time.monotonic()
        if turn.number % 2 and self.rng.random() < 0.8:
            time.sleep(0.012)
        return turn.number > 1 and self.asked - before > 0.011


class NotePasser(Settler):
    """Settles down only once a partner has left a note, and wanders until then."""

    def start(self):
        super().start()
        with contextlib.suppress(OSError):
            Path(sys.argv[2], str(self.seed)).touch()

    def was_home_turn(self, turn):
        if turn.number == 2:
            self.has_note = len([*Path(sys.argv[2]).glob("*")]) > 1
        return super().was_home_turn(turn) and self.has_note


globals()[sys.argv[1]].run()
