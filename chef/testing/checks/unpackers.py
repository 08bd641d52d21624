"""Tells a fault of an operator that unpacks weights from one of the layer that reads them."""

from chef.errors import ChefError
from chef.testing.backends.runners import Runner
from chef.testing.checks.standard import Standard
from chef.testing.fixtures.layers import Layers
from chef.testing.fixtures.mismatches import check_runs
from chef.testing.results import Failure


def fault_of_unpacker(runner: Runner, standard: Standard, layers: Layers, unpacker: int, reader: int) -> Failure | None:
    """It must be wrong alone, and the reader right without it: a delegate may only fail to hand a constant over."""

    def failure_of(number: int, plain_weights: bool) -> Failure | None:
        layer = layers.fixture(number, plain_weights)
        return check_runs(layer, runner.run(layer), standard.for_outputs(layer.model))

    try:
        own = failure_of(unpacker, True)
        return own if own and own.outputs and failure_of(reader, False) and not failure_of(reader, True) else None
    except ChefError:
        return None
