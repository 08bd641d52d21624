import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chef
from chef.analysis.rules import bind
from chef.errors import ChefWarning, Invalid, Unsupported
from tests.drawn import inputs_of, specimens
from tests.oracle import assert_matches, one_op, tensor

SOFTMAX_RESULTS = {"uint8": (1 / 256, 0), "int8": (1 / 256, -128), "int16": (1 / 32768, 0)}
WIDE_RESULT = (1 / 65536, -32768)


def softmax(kind, shape, quant=(), beta=1.0, result=None):
    result = result or tensor(kind, (), *SOFTMAX_RESULTS.get(kind, ()))
    return one_op("Softmax", [tensor(kind, shape, *quant)], result, beta=beta)


def log_softmax(kind, shape, quant=()):
    fixed = (1 / 16, np.iinfo(kind).max) if quant else ()
    return one_op("LogSoftmax", [tensor(kind, shape, *quant)], tensor(kind, (), *fixed))


@pytest.mark.parametrize(
    ("name", "kind"),
    [(name, kind) for name in ("Softmax", "LogSoftmax", "L2Normalize") for kind in ("float32", "uint8", "int8")]
    + [("Softmax", "int16"), ("LocalResponseNormalization", "float32")],
)
@given(st.data())
def test_drawn(name, kind, data):
    specimen = data.draw(specimens(name, kind))
    (x,) = inputs_of(specimen)
    assert_matches(specimen.model, [x])
    if kind != "uint8" and name != "LocalResponseNormalization" and (name != "L2Normalize" or x.ndim <= 4):
        assert_matches(specimen.model, [x], "tflm")


@pytest.mark.parametrize("arithmetic", ["litert", "tflm"])
@pytest.mark.parametrize(("scale", "beta"), [(10 / 65535, 1.0), (9.2e-5, 1.05)])  # float32 would round that product
def test_softmax_of_every_int16_difference(scale, beta, arithmetic):
    x = np.stack([np.arange(-32768, 32768), np.full(65536, 32767)], 1).astype(np.int16)
    assert_matches(softmax("int16", x.shape, (scale, 0), beta), [x], arithmetic)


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
