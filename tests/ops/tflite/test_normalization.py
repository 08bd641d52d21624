import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.analysis.rules import bind
from chef.errors import ChefWarning, Invalid, Unsupported
from tests.ops.quantized_cases import SEEDS, quantizations, values
from tests.oracle import assert_matches, one_op, tensor

SOFTMAX_RESULTS = {"uint8": (1 / 256, 0), "int8": (1 / 256, -128), "int16": (1 / 32768, 0)}
WIDE_RESULT = (1 / 65536, -32768)
SHAPES = st.tuples(st.sampled_from([1, 40]), st.integers(1, 60))  # one row takes a path of its own
BETAS = st.just(1.0) | st.floats(0.125, 4, width=32)


def softmax(kind, shape, quant=(), beta=1.0, result=None):
    result = result or tensor(kind, (), *SOFTMAX_RESULTS.get(kind, ()))
    return one_op("Softmax", [tensor(kind, shape, *quant)], result, beta=beta)


def log_softmax(kind, shape, quant=()):
    fixed = (1 / 16, np.iinfo(kind).max) if quant else ()
    return one_op("LogSoftmax", [tensor(kind, shape, *quant)], tensor(kind, (), *fixed))


def assert_matches_both(model, kind, shape, seed):
    for arithmetic in ["litert"] if kind == "uint8" else ["litert", "tflm"]:
        assert_matches(model, [values(kind, shape, seed)], arithmetic)


@pytest.mark.parametrize(
    ("kind", "widens"), [("float32", False), ("uint8", False), ("int8", False), ("uint8", True), ("int8", True)]
)
@given(data=st.data(), shape=SHAPES, beta=BETAS, seed=SEEDS)
def test_softmax(kind, widens, data, shape, beta, seed):
    result = tensor("int16", (), *WIDE_RESULT) if widens else None
    assert_matches_both(softmax(kind, shape, data.draw(quantizations(kind)), beta, result), kind, shape, seed)


@given(shape=SHAPES, scale=st.floats(2**-16, 2**-8, width=32), beta=BETAS, seed=SEEDS)
def test_softmax_of_int16(shape, scale, beta, seed):
    assert_matches_both(softmax("int16", shape, (scale, 0), beta), "int16", shape, seed)


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
def test_softmax_of_every_int16_difference(arithmetic):
    x = np.stack([np.arange(-32768, 32768), np.full(65536, 32767)], 1).astype(np.int16)
    assert_matches(softmax("int16", x.shape, (10 / 65535, 0)), [x], arithmetic)


def test_softmax_of_float16():
    model = softmax("float16", (20, 9))
    assert_matches(model, tolerance=1e-3)
    assert next(model.operators()).version == 4


@pytest.mark.parametrize("scale", [1e-7, 8, 16, 1000])
def test_extreme_scales(scale):
    assert_matches(softmax("int8", (30, 7), (scale, 0)))
    assert_matches(log_softmax("int8", (30, 7), (scale, 0)))


@pytest.mark.parametrize("rows", [1, 2])
@pytest.mark.parametrize(("depth", "share", "log"), [(1024, 64, -111), (8192, 8, -144)])
def test_sums_that_litert_cannot_hold(rows, depth, share, log):
    """By hand: equal inputs give 1 / depth. LiteRT aborts from 512 on, and its sum overflows at 4096."""
    shape = rows, depth
    for model, expected in (
        (softmax("int8", shape, (0.1, 0)), -128),
        (softmax("int8", shape, (0.1, 0), result=tensor("int16", (), *WIDE_RESULT)), share - 32768),
        (log_softmax("int8", shape, (0.1, 0)), log + 127),
    ):
        (got,) = chef.run(model, [np.zeros(shape, np.int8)]).values()
        assert np.unique(got).tolist() == [expected]


@pytest.mark.parametrize("kind", ["float32", "uint8", "int8"])
@given(data=st.data(), shape=SHAPES, seed=SEEDS)
def test_log_softmax(kind, data, shape, seed):
    assert_matches_both(log_softmax(kind, shape, data.draw(quantizations(kind))), kind, shape, seed)


@pytest.mark.parametrize(("kind", "fixed"), [("float32", ()), ("uint8", (1 / 128, 128)), ("int8", (1 / 128, 0))])
@given(data=st.data(), shape=SHAPES, seed=SEEDS)
def test_l2_normalize(kind, fixed, data, shape, seed):
    model = one_op("L2Normalize", [tensor(kind, shape, *data.draw(quantizations(kind)))], tensor(kind, (), *fixed))
    assert_matches_both(model, kind, shape, seed)


def test_l2_normalize_of_short_vectors():
    pairs = np.indices((9, 9)).reshape(2, -1).T - 4
    assert_matches(one_op("L2Normalize", [tensor("float32", (81, 2))], tensor()), [(pairs * 3e-7).astype(np.float32)])
    for kind, zero_point in ("int8", 0), ("uint8", 128):
        model = one_op("L2Normalize", [tensor(kind, (81, 2), 1, zero_point)], tensor(kind, (), 1 / 128, zero_point))
        assert_matches(model, [(pairs + zero_point).astype(kind)])


@pytest.mark.parametrize("radius", [-1, 0, 1, 2, 7, 1000])
def test_local_response_normalization(radius):
    x = tensor("float32", (2, 2, 3, 7))
    assert_matches(one_op("LocalResponseNormalization", [x], tensor(), radius=radius, bias=2, alpha=0.3, beta=0.75))


def test_kernel_parameters():
    model = softmax("int8", (1, 4), (0.1, 0))
    op = bind(next(model.operators()), model)
    # By hand: 0.1 * 2**26 = 0.8 * 2**23, and 31 * 2**26 / 2**23 = 248.
    assert op.chef.kernel_parameters(op) == {"input_multiplier": 1717986944, "input_left_shift": 23, "diff_min": -248}


def test_warnings():
    with pytest.warns(ChefWarning, match="beta is 0"):
        assert_matches(softmax("float32", (2, 3), beta=0))
    with pytest.warns(ChefWarning, match="must have scale 0.00390625 and zero point 0, not 0.5 and 3"):
        assert_matches(softmax("uint8", (2, 3), (0.1, 0), result=tensor("uint8", (), 0.5, 3)))


def test_refusals():
    with pytest.raises(Unsupported, match=r"zero point -128, not 0\.00390625 and 0"):
        chef.Runtime(softmax("int8", (2, 3), (0.1, 0), result=tensor("int8", (), 1 / 256, 0)))
    with pytest.raises(Unsupported, match="beta 0 times the scale"):
        chef.Runtime(softmax("int8", (2, 3), (0.1, 0), beta=0))
    with pytest.raises(Invalid, match="rank 1 or more"):
        chef.Runtime(softmax("float32", ()))
    with pytest.raises(Unsupported, match="fused RELU"):
        chef.Runtime(one_op("L2Normalize", [tensor("float32", (2,))], tensor(), fused_activation_function="RELU"))


@pytest.mark.parametrize(("kind", "version"), [("uint8", 1), ("int8", 2), ("int16", 3)])
def test_softmax_versions(kind, version):
    assert next(softmax(kind, (2,), (1, 0)).operators()).version == version
