import pytest

from tests.support import STARTS


@pytest.fixture(params=["forked", pytest.param("plain", marks=pytest.mark.slow)])
def start(request, monkeypatch):
    """Runs a test on forked seats, and on seats that each start a new interpreter."""
    for name, value in STARTS[request.param].items():
        monkeypatch.setenv(name, value)
