"""`chef test`, the verification of an optimizer and `chef diff --run` give one verdict on two arrays."""

import numpy as np
import pytest

import chef
from chef.model import Operator, Subgraph, Tensor
from chef.model.types import INT32, TensorType
from chef.numerics.comparison import Tolerance
from chef.passes import pipeline
from chef.passes.verification.verdict import verify

pytestmark = pytest.mark.filterwarnings("ignore::chef.ChefWarning")
INF, NAN = np.inf, np.nan


def giving(values, kind):
    """A model whose output has these values."""
    kind = TensorType[kind.upper()]
    x, shape = Tensor.constant("x", values, kind), Tensor.constant("shape", [len(values)], INT32)
    y = Tensor("y", kind, x.shape)
    return chef.Model([Subgraph([x, shape, y], [Operator("RESHAPE", [x, shape], [y], version=1)], [], [y])])


@pytest.mark.parametrize(
    ("kind", "expected", "actual", "share", "agree"),
    [
        ("float16", [1, 0.5], [1 + 2 / 1024, 0.5], 1e-4, True),
        ("float16", [1, 0.5], [1 + 3 / 1024, 0.5], 1e-4, False),
        ("float16", [1, 0.5], [1 + 1 / 1024, 0.5], 0, False),
        ("float16", [60000], [-60000], 1.5, False),  # both the error and what is allowed are beyond float16
        ("bfloat16", [1], [1 + 2 / 128], 1e-4, True),
        ("bfloat16", [1], [1 + 3 / 128], 1e-4, False),
        ("float32", [1], [1 + 2 / 1024], 1e-4, False),
        ("float32", [0, 0], [9e-7, 0], 1e-4, True),
        ("float32", [0, 0], [2e-6, 0], 1e-4, False),
        ("float32", [0, 0], [9e-7, 0], 0, False),
        ("float32", [0, 1], [-0.0, 1], 0, True),
        ("float32", [NAN, INF, 1], [NAN, INF, 1], 0, True),
        ("float32", [NAN, 1], [0, 1], 1, False),
        ("float32", [0, 1], [NAN, 1], 1, False),
        ("float32", [INF, 1], [-INF, 1], 1, False),
        ("float32", [INF, 1], [INF, 2], 1e-4, False),
        ("int64", [2**63 - 1], [2**63 - 2], 1, False),
        ("int64", [-(2**63)], [2**63 - 1], 1, False),
        ("int64", [-(2**63), 2**63 - 1], [-(2**63), 2**63 - 1], 0, True),
        ("string", [b"a", b""], [b"a", b""], 0, True),
        ("string", [b"a", b""], [b"a", b"\0"], 1, False),
    ],
)
def test_all_three_agree(kind, expected, actual, share, agree):
    right, other = giving(expected, kind), giving(actual, kind)
    assert (verify(right, other, Tolerance(share)) is None) == agree
    assert (chef.diff(right, other, run=True, tolerance=share) == []) == agree
    fixture, outputs = chef.fixture(right), chef.run(other)
    if agree:
        fixture.check(outputs, tolerance=share)
    else:
        with pytest.raises(AssertionError, match="differ"):
            fixture.check(outputs, tolerance=share)


@pytest.mark.parametrize(("kind", "right", "near"), [("float16", 1, 1 + 1 / 1024), ("float32", 1e-9, 2e-9)])
def test_chefs_own_rewrites_get_no_room_beyond_their_share(kind, right, near, monkeypatch):
    class Nudges(chef.NodeTransform):
        name = "nudges"

        def transform(self, node):
            x = node.inputs[0]
            if x.values()[0] != x.type.dtype.type(near):
                self.graph.set_input(node, 0, self.graph.constant("near", [near], x.type))

    assert verify(giving([right], kind), giving([near], kind), Tolerance()) is None
    monkeypatch.setitem(pipeline.PASSES, "nudges", Nudges)
    result, report = pipeline.optimize(giving([right], kind), ["nudges"])
    assert chef.diff(giving([right], kind), result) == []
    assert "left out 1 rewrite" in report.verification
