"""A short, seeded run of tests/fuzz.py."""

from collections import Counter

import pytest

from tests import fuzz
from tests.fuzzing.targets import TARGETS

CASES = {"codec": 1500, "stream": 300, "seat": 150, "rules": 40, "reply": 500}


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.slow
def test_any_input_is_accepted_or_refused_within_bounds(name):
    outcomes = Counter(fuzz.run_case(TARGETS[name], case) for case in range(CASES[name]))
    assert outcomes["accepted"] and outcomes["refused"]


def test_a_case_that_hangs_or_hoards_fails(monkeypatch):
    def hang(_):
        while True:
            pass

    with pytest.raises(AssertionError, match="it took 64 MB"):
        fuzz.run_case(lambda _: bytes(fuzz.MOST_BYTES), 0)
    monkeypatch.setattr(fuzz, "MOST_PROCESSOR_SECONDS", 0.02)
    with pytest.raises(AssertionError, match="processor time"):
        fuzz.run_case(hang, 0)
