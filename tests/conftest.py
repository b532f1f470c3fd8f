from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and reference answers beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public data folder ../shared is absent")
    return SHARED


@pytest.fixture(autouse=True)
def no_restart_under_a_memory_cap(monkeypatch):
    """A command that runs inside the tests' own process must not replace it."""
    monkeypatch.setattr("dectree.cli.commands.fit_under_cap", lambda command: None)
