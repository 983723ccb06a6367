"""What can be worked out about Escape without playing it."""

import math
from collections import defaultdict
from itertools import count

import numpy as np

Crowds = tuple[int, ...]
"""How many players are on each handle, largest first. Which handle is which does not matter."""


def next_crowds(crowds: Crowds, may_stay: bool) -> dict[Crowds, float]:
    """The chance of each outcome of one random turn, placing the players one at a time."""
    players = len(crowds)
    chances = {(0,) * players: 1.0}
    for last, size in enumerate(crowds):
        handles = [h for h in range(players) if h != last or (may_stay and size == 1)]
        for _ in range(size):
            placed: dict[Crowds, float] = defaultdict(float)
            for counts, chance in chances.items():
                for h in handles:
                    placed[(*counts[:h], counts[h] + 1, *counts[h + 1 :])] += chance / len(handles)
            chances = placed
    outcomes: dict[Crowds, float] = defaultdict(float)
    for counts, chance in chances.items():
        outcomes[tuple(sorted(counts, reverse=True))] += chance
    return dict(outcomes)


def random_time(players: int, may_stay: bool = False) -> float:
    """The expected turns for a room of 3 or more random players, by a Markov chain on crowds.

    The course's player never repeats a handle. With `may_stay`, it may after being alone.
    """
    escaped = (1,) * players
    first = next_crowds(escaped, may_stay=True)  # on turn 1 every handle is allowed
    states = [crowds for crowds in first if crowds != escaped]
    rows = [next_crowds(crowds, may_stay) for crowds in states]
    steps = np.array([[row.get(crowds, 0) for crowds in states] for row in rows])
    remaining = np.linalg.solve(np.eye(len(states)) - steps, np.ones(len(states)))
    return 1 + float(np.dot([first[crowds] for crowds in states], remaining))


def lower_bound(players: int) -> float:
    """No strategy has a lower mean, because somebody must have tried each handle.

    Numberings are private, so whatever a player does, the handles that it tries in t turns lie in
    a uniformly random set of t. One handle is missed by all with chance (1 - t/n)^n. Handles
    compete for visits, so all are tried with at most the chance that independent ones would be.
    """
    total = 1.0
    for turn in count(1):
        missed = (1 - turn / players) ** players
        if missed < 1e-15:
            break
        total += 1 - math.exp(players * math.log1p(-missed))
    return total
