"""A warning about an elementwise op is given in the arithmetic of the runtime that it is true of."""

import numpy as np
import pytest

from tests.ops.elementwise_cases import model_for, run, warnings_of
from tests.oracle import one_op, tensor, tflm

BYTES = np.int8([1, -5, 7, 90])
CHANNELS = tensor("int8", (4,), [0.5, 1, 2, 3], [0] * 4)
RANK_8 = [np.arange(256, dtype="f4").reshape((2,) * 8), np.float32([3, 40])]


@pytest.mark.parametrize(
    ("make", "in_litert", "in_tflm"),
    [
        (lambda: model_for("Add", [BYTES] * 2, [(1,), (1,), (1e-7,)]), "too fine for LiteRT", "too fine for TFLM"),
        (lambda: model_for("Add", [BYTES.astype("i2")] * 2, [(0.5,), (0.5,), (1,)]), "pot_scale_int16", None),
        (lambda: model_for("Sub", RANK_8), None, "more than 7 dimensions"),
        (lambda: model_for("SquaredDifference", [BYTES] * 2, [(1,), (1,), (1e-4,)]), "too fine", None),
        (lambda: model_for("AddN", [BYTES] * 2, [(1,), (1,), (1e-7,)]), "LiteRT refuses it", "too fine"),
        (lambda: model_for("Less", [BYTES] * 2, [(2,), (2,), ()], "bool"), "only its sign", "TFLM aborts"),
        (lambda: model_for("NotEqual", [BYTES.astype("i2")] * 2, result="bool"), "unwritten", None),
        (lambda: model_for("ReLU6", [BYTES], [(0.1,), (0.2,)]), None, "keeps the scale"),
        (lambda: model_for("ReLU6", [BYTES], [(1,), (1e-12,)]), "overflow", "keeps the scale"),
        (lambda: model_for("ELU", [BYTES], [(1,), (1e-12,)]), None, "overflow"),
        (lambda: model_for("Logistic", [BYTES], [(0.1,), (1 / 256, 0)]), None, "TFLM refuses any but -128"),
        (lambda: model_for("Tanh", [BYTES], [(1e-12,), (1 / 128,)]), None, "overflow"),
        (lambda: one_op("Quantize", [tensor("float32", (4,))], CHANNELS.like()), None, "TFLM refuses"),
        (lambda: one_op("Dequantize", [CHANNELS.like()], tensor()), None, "takes the first"),
        (lambda: one_op("FakeQuant", [tensor()], tensor(), max=1, num_bits=8, narrow_range=True), "narrow_range", None),
    ],
)
def test_each_runtime_has_its_own_warnings(make, in_litert, in_tflm):
    for arithmetic, words, other in (("litert", in_litert, "TFLM"), ("tflm", in_tflm, "LiteRT")):
        said = warnings_of(make(), arithmetic)
        assert words in said if words else not said
        assert other not in said.replace(f"only {other} has", "")


def test_tflm_miscomputes_channel_scales():
    model = one_op("Dequantize", [CHANNELS.like()], tensor())
    assert run(model, BYTES).tolist() == [0.5, -5, 14, 270]
    assert tflm(model, [BYTES])[0].tolist() == [0.5, -2.5, 3.5, 45]
