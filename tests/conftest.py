import os

# The tests run in several processes, whose BLAS threads would only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from chef.ops import registry

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("seeded"), derandomize=False, max_examples=1000)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules are loaded, so the examples would depend on the tests' order.
providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True)
def own_ops_only(monkeypatch):
    """A custom op that a test registers does not outlive it."""
    registry._load_all()
    monkeypatch.setattr(registry, "_custom", dict(registry._custom))
