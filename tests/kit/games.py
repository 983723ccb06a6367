"""Installing games for a test, and one small game with each mistake that an author makes."""

import math
import random
from pathlib import Path

import numpy as np

from hushroom.games import Game, Outcome, Setting, State


def install(site, entries):
    """As pip would. `site` then belongs on the import path."""
    (facts := site / "games-1.dist-info").mkdir(parents=True)
    (facts / "METADATA").write_text("Metadata-Version: 2.1\nName: games\nVersion: 1\n")
    lines = "".join(f"{name} = {place}\n" for name, place in entries.items())
    (facts / "entry_points.txt").write_text(f"[hushroom.games]\n{lines}")


class Dice(State):
    """Three times, both seats guess a die that stays hidden."""

    def __init__(self, chance):
        self.chance, self.rng, self.totals, self.guesses = chance, chance.generator(), [0, 0], []
        self.dice = self.roll()

    def roll(self):
        return [self.rng.randint(1, 6) for _ in range(3)]

    def pending(self):
        return (0, 1) if self.turn <= 3 else ()

    def act_view(self, seat):
        return {"ask": "guess", "guesses": self.guesses}  # the live list

    def check(self, seat, move):
        return None if type(move) in (int, float) and 1 <= move <= 6 else "must guess 1 to 6"

    def substitute(self, seat):
        return self.chance.stream(self.turn, seat).below(6) + 1, "The referee guessed."

    def apply(self, moves):
        self.guesses.append([moves[0], moves[1]])
        for seat, move in moves.items():
            self.totals[seat] += abs((move or 0) - self.dice[self.turn - 1])
        self.turn += 1

    def outcome(self):
        return Outcome("finished", self.totals)

    def twin(self, steps, seat, rng):
        self.dice = [rng.randint(1, 6) for _ in self.dice]
        return self, steps, seat


GAMES = {}


def variant(name, declared=(), **methods):
    rules = globals()[f"Dice {name}"] = type("Dice", (Dice,), methods)
    rules.__module__, rules.__qualname__ = __name__, f"Dice {name}"  # so that it can be pickled
    members = {"name": name, "title": name, "begin": lambda self, _, chance: rules(chance)}
    GAMES[name] = f"{__name__}:{(attribute := 'game_' + name.replace('-', '_'))}"
    globals()[attribute] = type(attribute, (Game,), members | dict(declared))


def viewing(more, turn=1):
    return lambda self, seat: {"ask": "guess"} | (more(self) if self.turn >= turn else {})


variant("dice")
variant("strict", max_faults=2)
variant("no-move", substitute=lambda self, seat: (None, "It counts as 0."))
variant("tuple-move", substitute=lambda self, seat: ((), "No guess."))
variant(
    "numpy",
    act_view=viewing(lambda self: {"board": np.eye(2), "count": np.int64(self.turn)}),
    substitute=lambda self, seat: (np.int64(self.turn), "The referee guessed."),
    outcome=lambda self: Outcome("finished", np.array(self.totals)),
)
variant("own-turn", act_view=viewing(lambda self: {"turn": self.turn}))

variant("id", act_view=viewing(lambda self: {"id": 7}))
variant("late-id", act_view=viewing(lambda self: {"id": 7}, turn=2))
variant("seed", start_view=lambda self, seat: {"seed": [0.5, 0.5]})
variant("whole-seed", start_view=lambda self, seat: {"seed": 5})
variant("keys", act_view=viewing(lambda self: {"cells": [{1: "x"}]}, turn=2))
variant("end-keys", end_view=lambda self, seat: {"totals": dict(enumerate(self.totals))})
variant("set", act_view=viewing(lambda self: {"seen": {1}}, turn=2))
variant("no-view", start_view=lambda self, seat: None)
variant("no-ask", act_view=lambda self, seat: {})
variant("infinity", act_view=viewing(lambda self: {"best": math.inf}))
variant("nan-score", outcome=lambda self: Outcome("finished", [math.nan, 0]))
variant("one-score", outcome=lambda self: Outcome("finished", [0]))
variant("true", check=lambda self, seat, move: True)
variant("raises", check=lambda self, seat, move: None if 1 <= move <= 6 else "is out of range")
variant(
    "takes-nan",
    check=lambda _, s, m: "is bad" if type(m) not in (int, float) or m < 1 or m > 6 else None,
)
variant("takes-all", check=lambda self, seat, move: None if isinstance(move, int | str) else "no")
variant("bare-substitute", substitute=lambda self, seat: 1)
variant("five-alike", roll=lambda self: [self.chance.stream("die").below(6) for _ in range(5)])
variant("telltale", substitute=lambda self, seat: (self.chance.below(6) + 1, "It guessed."))
variant("global-chance", roll=lambda self: [random.randint(1, 6) for _ in range(3)])
variant("restless", narrate=lambda self, moves: self.guesses.append("!") or [])
variant("drawing", substitute=lambda self, seat: (self.rng.randint(1, 6), "It guessed."))
variant("set-order", act_view=viewing(lambda self: {"names": [*set("abcdefghijkl")]}))
variant("leak", act_view=viewing(lambda self: {"hint": self.dice[2] > 3}, turn=3))
variant(
    "endless",
    pending=lambda self: (0,),
    apply=lambda self, moves: None,
    substitute=lambda self, seat: (1, "1."),
)
variant("idle-twin", twin=lambda self, steps, seat, rng: (self, steps, seat))
variant("third-seat", pending=lambda self: (2,))
variant("flag", {"play_settings": (Setting("seed", int, 1, "a plant's"),)})
variant("no-bots", {"bot_folder": Path("bots")})
variant("range", {"score_range": lambda self, lineup: (0, 1)})
