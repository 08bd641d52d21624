import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.errors import Invalid
from tests.drawn import inputs_of, specimens
from tests.ops.quantized_cases import SCORE_LEVELS
from tests.oracle import assert_matches, constant, one_op, tensor


def suppression(count, most, iou, least, sigma=None):
    limits = [constant("float32", value) for value in (iou, least, sigma) if value is not None]
    operands = [tensor("float32", (count, 4)), tensor("float32", (count,)), constant("int32", most), *limits]
    if sigma is None:
        return one_op("NonMaxSuppressionV4", operands, [tensor("int32"), tensor("int32")])
    return one_op("NonMaxSuppressionV5", operands, [tensor("int32"), tensor(), tensor("int32")])


@pytest.mark.parametrize("op", ["NonMaxSuppressionV4", "NonMaxSuppressionV5"])
@given(data=st.data())
def test_non_max_suppression(op, data):
    case = data.draw(specimens(op))
    assert_matches(case.model, inputs_of(case))


@pytest.mark.parametrize("sigma", [None, 0, 0.5])
@pytest.mark.parametrize(
    ("most", "iou", "least"), [(0, 0.5, 0), (30, 0, -1), (30, 0.25, 0), (9, 0.5, 0.25), (30, 1, -1), (30, 1.5, 0)]
)
def test_ties_and_empty_boxes(sigma, most, iou, least):
    """Corners on a coarse grid give flipped and empty boxes, and overlaps right on the threshold."""
    generator = np.random.default_rng(most)
    boxes = generator.integers(0, 5, (40, 4)).astype(np.float32)
    scores = (generator.integers(0, SCORE_LEVELS, 40) / (SCORE_LEVELS - 1) - 0.25).astype(np.float32)
    assert_matches(suppression(40, most, iou, least, sigma), [boxes, scores])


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
