"""The custom BroadcastTo and MatrixBandPart, which LiteRT lacks."""

import numpy as np
import pytest

import chef
from chef.errors import Invalid
from chef.model import Quantization
from tests.ops.movement_cases import build, result_of
from tests.ops.quantized_cases import values
from tests.oracle import assert_same, constant, litert


def custom(name, *operands):
    model = build(name, *operands)
    operator = next(model.operators())
    operator.code, operator.custom_code, operator.options, operator.options_table = "CUSTOM", name, None, None
    return model


def test_custom_broadcast_to_equals_the_builtin():
    row = values("float32", (3, 1))
    assert_same(
        [result_of(custom("BroadcastTo", (3, 1), [2, 3, 4]), row)],
        litert(build("BroadcastTo", (3, 1), [2, 3, 4]), [row]),
    )


@pytest.mark.parametrize(
    ("lower", "upper", "expected"),
    [
        (0, 0, [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]),
        (1, 2, [[1, 1, 1, 0], [1, 1, 1, 1], [0, 1, 1, 1]]),
        (-1, 0, [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]]),
        (0, -1, [[1, 1, 1, 1], [0, 1, 1, 1], [0, 0, 1, 1]]),
    ],
)
def test_band_part_by_hand(lower, upper, expected):
    matrices = values("float32", (2, 3, 4))
    got = result_of(custom("MatrixBandPart", matrices.shape, lower, upper), matrices)
    np.testing.assert_array_equal(got, matrices * expected)


def test_band_part_zeros_are_the_zero_point_and_its_band_fits():
    model = custom("MatrixBandPart", constant("int8", [[1, 2], [3, 4]], 0.5, -7), 0, 0)
    model.subgraphs[0].outputs[0].quant = Quantization.of(0.5, -7)
    assert result_of(model).tolist() == [[1, -7], [-7, 4]]  # by hand
    with pytest.raises(Invalid, match="num_lower is 3, and may be at most 2"):
        chef.Runtime(custom("MatrixBandPart", (2, 4), 3, 0))
