import pytest

from chef.fuzzing import targets
from chef.testing import session
from chef.testing.settings import Settings
from tests.fuzzing.reducing.common import Faulty


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def plant(monkeypatch):
    """Makes every backend one with this fault, and gives it as a target."""

    def planted(fault, **settings):
        for module in targets, session:
            monkeypatch.setattr(module, "runner_for", lambda name, timeout: Faulty(fault, timeout))
        return targets.BackendTarget("faulty", Settings(**settings))

    return planted
