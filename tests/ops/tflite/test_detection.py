import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from tests.ops.quantized_cases import SCORE_LEVELS, SEEDS
from tests.oracle import assert_matches, constant, one_op, tensor


def suppression(count, most, iou, least, sigma=None):
    limits = [constant("float32", value) for value in (iou, least, sigma) if value is not None]
    operands = [tensor("float32", (count, 4)), tensor("float32", (count,)), constant("int32", most), *limits]
    if sigma is None:
        return one_op("NonMaxSuppressionV4", operands, [tensor("int32"), tensor("int32")])
    return one_op("NonMaxSuppressionV5", operands, [tensor("int32"), tensor(), tensor("int32")])


@pytest.mark.parametrize("sigma", [None, 0, 0.5])
@given(
    count=st.integers(1, 40),
    most=st.integers(0, 30),
    iou=st.sampled_from([0, 0.25, 0.5, 1, 1.5]),
    least=st.sampled_from([-1, 0, 0.25]),
    levels=SCORE_LEVELS,
    seed=SEEDS,
)
def test_non_max_suppression(sigma, count, most, iou, least, levels, seed):
    """Corners on a coarse grid give flipped and empty boxes, and overlaps right on the threshold."""
    generator = np.random.default_rng(seed)
    boxes = generator.integers(0, 9, (count, 4)).astype(np.float32)
    scores = (generator.integers(0, levels, count) / (levels - 1) - 0.25).astype(np.float32)
    assert_matches(suppression(count, most, iou, least, sigma), [boxes, scores])


def test_seeded_limits_are_valid():
    operands = [tensor("float32", (9, 4)), tensor("float32", (9,)), tensor("int32"), tensor(), tensor(), tensor()]
    *_, count = assert_matches(one_op("NonMaxSuppressionV5", operands, [tensor("int32"), tensor(), tensor("int32")]))
    assert count > 0


@pytest.mark.filterwarnings("ignore:.*no run can succeed")
def test_non_max_suppression_refusals():
    with pytest.raises(Invalid, match="max_output_size must not be negative"):
        chef.Runtime(suppression(4, -1, 0.5, 0))
    with pytest.raises(Invalid, match="sigma must not be negative"):
        chef.run(suppression(4, 2, 0.5, 0, -1))
