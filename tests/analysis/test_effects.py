import numpy as np

import chef
from chef.analysis.effects import rounds
from chef.model import Operator
from chef.ops import registry
from tests.oracle import tensor


def test_a_builtin_with_a_kernel_of_ones_own_still_rounds(monkeypatch):
    for table in "_builtin", "_named":
        monkeypatch.setattr(registry, table, dict(getattr(registry, table)))

    @chef.register
    class Floor(chef.OpChef):
        def prepare(self, op):
            return np.floor

    floor, sine = (Operator(code, [tensor()], [tensor()]) for code in ("FLOOR", "SIN"))
    assert isinstance(registry.chef_of(floor), Floor)
    assert (rounds(floor), rounds(sine)) == (True, False)
