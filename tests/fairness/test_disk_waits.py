"""The fair clock, shown made-up moves that compute (R), sleep (S) and wait for the disk (D)."""

from random import Random
from types import SimpleNamespace

import pytest

from hushroom.isolation.clock import FairClock
from hushroom.isolation.tree import Survey

MS = 1_000_000


def charged_ms(states, every=20):
    """`states` has a letter for each millisecond. Q is a wait for a processor."""
    tree = SimpleNamespace(cpu_ns=lambda: 0)
    clock, reported = FairClock(tree), 0
    clock.start()
    for now in range(every, len(states) + 1, every):
        past, state = states[:now], states[now - 1]
        waited = past.rstrip("Q").count("Q")  # the kernel reports a wait once it is over
        cpu, news, reported = past.count("R") * MS, (waited - reported) * MS, waited
        survey = Survey(1, 1, 0, cpu, news, runnable=state in "RQ", blocked=state == "D")
        clock.look(MS, MS + now * MS, survey)
    tree.cpu_ns = lambda: states.count("R") * MS
    return clock.stop(None) / MS


@pytest.mark.parametrize(
    "move",
    ["D600", "D600 S150", "S150 D600", "S600 D600", "D600 S600", "D300 R50 Q200 S150 D300 S160"],
)
def test_sleep_is_charged_and_the_disk_is_not_in_any_order(move):
    states = "".join(part[0] * int(part[1:]) for part in move.split())
    assert charged_ms(states) == pytest.approx(states.count("S") + states.count("R"), abs=20)


@pytest.mark.parametrize("kinds", ["DS", "DSS", "DDS"])
def test_quick_turns_of_disk_and_sleep_are_shared_out_rightly(kinds):
    rng = Random(kinds)
    states = "".join(rng.choice(kinds) * rng.randint(1, 15) for _ in range(2000))
    assert charged_ms(states) == pytest.approx(states.count("S"), rel=0.1)


def test_many_short_waits_do_not_become_sleep_later():
    assert charged_ms("DDDDRRQ" * 100 + "S" * 100) == pytest.approx(300, abs=20)


def test_a_referee_that_is_held_up_does_not_charge_the_wait():
    assert charged_ms("D" * 1990 + "S" * 10, every=1000) <= 25
